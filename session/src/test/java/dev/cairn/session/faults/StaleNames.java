package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Due;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Path;

/** What a host can have cached when another changes the directory, and what it must find all the same. */
enum StaleNames {
    /** The host looked before the first job made the directory. */
    NEW_DIRECTORY {
        @Override
        void check(SessionFactory cairn, Path run, Host host) throws Exception {
            assertThat(host.sees(run)).isFalse();
            host.elsewhere("cp -r \"$1\" \"$2\"", host.runOfSteps(2), run);
            assertThat(host.sees(run)).as("the cache hides it").isFalse();
            assertThat(Runs.restart(cairn)).isEqualTo(2);
        }
    },
    REPLACED_DIRECTORY {
        @Override
        void check(SessionFactory cairn, Path run, Host host) throws Exception {
            host.elsewhere("cp -r \"$1\" \"$2\"", host.runOfSteps(2), run);
            assertThat(Runs.restart(cairn)).isEqualTo(2);
            host.elsewhere("mv \"$2\" \"$2.old\" && cp -r \"$1\" \"$2\"", host.runOfSteps(3), run);
            assertThat(host.sees(run.resolve(Runs.name(3))))
                    .as("the cache hides it")
                    .isFalse();
            assertThat(Runs.restart(cairn)).isEqualTo(3);
        }
    },
    NEW_CHECKPOINT {
        @Override
        void check(SessionFactory cairn, Path run, Host host) throws Exception {
            Path third = run.resolve(Runs.name(3));
            host.elsewhere("cp -r \"$1\" \"$2\"", host.runOfSteps(2), run);
            assertThat(cairn.checkpoints()).hasSize(2);
            assertThat(host.sees(third)).isFalse();
            host.elsewhere("cp \"$1\" \"$2\"", host.runOfSteps(3).resolve(Runs.name(3)), third);
            assertThat(host.sees(third)).as("the cache hides it").isFalse();
            assertThat(Field.stepIn(Cairn.open(third, host.layer()))).isEqualTo(3);
        }
    },
    TRIGGER_FILE {
        @Override
        void check(SessionFactory cairn, Path run, Host host) throws Exception {
            host.elsewhere("mkdir \"$1\"", run);
            try (Session session = cairn.openSession()) {
                assertThat(session.checkpointDue()).isEqualTo(Due.NO);
                host.elsewhere("touch \"$1\"", run.resolve(TRIGGER));
                // The file is looked for once a second.
                Thread.sleep(1100);
                assertThat(session.checkpointDue()).isEqualTo(Due.CHECKPOINT);
            }
        }
    };

    private static final String TRIGGER = "now";

    /** A host that caches names, and a second one beside it. */
    interface Host {
        StorageLayer layer();

        /** Looks as any program would, through the cache. */
        boolean sees(Path path) throws IOException;

        /** Runs a shell command on the other host. */
        void elsewhere(String command, Path... arguments) throws Exception;

        /** A directory with so many checkpoints. */
        Path runOfSteps(int steps);
    }

    abstract void check(SessionFactory cairn, Path run, Host host) throws Exception;

    void check(Path scratch, Host host) throws Exception {
        Path run = scratch.resolve(name());
        check(
                Runs.in(run)
                        .strict()
                        .layer(host.layer())
                        .checkpointWhen(CheckpointPolicy.onFile(Path.of(TRIGGER), Due.CHECKPOINT))
                        .build(),
                run,
                host);
    }

    /** Makes the directories for {@link Host#runOfSteps}, named by their steps. */
    static void prepare(Path samples) {
        for (int steps = 2; steps <= 3; steps++) {
            Runs.advance(Runs.in(samples.resolve("" + steps)).build(), steps);
        }
    }
}
