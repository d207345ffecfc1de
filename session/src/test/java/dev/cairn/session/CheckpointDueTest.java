package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Communicator;
import dev.cairn.api.Due;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.RankTask;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code checkpointDue()} among the other calls of a session, and with real signals on every engine. */
class CheckpointDueTest extends OnThreads {
    @Test
    void aCommitServesARequestAndAFailedOneDoesNotRepeatItAtOnce() throws IOException {
        cairn = builder()
                .checkpointWhen(CheckpointPolicy.onFile(Path.of("NOW"), Due.CHECKPOINT))
                .build();
        for (boolean fails : List.of(true, false)) {
            Files.createFile(directory.resolve("NOW"));
            on(3, (session, rank) -> {
                assertThat(session.checkpointDue()).isEqualTo(Due.CHECKPOINT);
                session.begin();
                session.tag("owner", fails ? "rank " + rank : "all");
                assertThat(session.checkpointDue()).isEqualTo(Due.CHECKPOINT);
                assertThat(catchThrowable(session::commit) != null).isEqualTo(fails);
                assertThat(session.checkpointDue()).isEqualTo(Due.NO);
            });
        }
        assertThat(files()).containsExactly("checkpoint-000001.h5");
    }

    @Test
    void itIsRefusedBesideAnotherCallAndEndsTheTransaction() {
        on(3, (session, rank) -> {
            session.begin();
            assertThatThrownBy(rank == 2 ? session::commit : session::checkpointDue)
                    .isInstanceOf(TransactionException.class)
                    .hasMessageContaining(RankNames.here(0) + " called checkpointDue() and " + RankNames.here(2)
                            + " called commit()");
            assertThat(commit(session).checkpoint().sequence()).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void everySessionHearsASignalOnceAndTheLastToCloseGivesItBack(Engine engine) {
        JobResult result =
                Job.of(engine, 2, Signalled.class).arguments(directory).run();

        assertThat(result.output()).contains("Both sessions heard both signals").doesNotContain("outlived");
        assertThat(result.exitCode()).isNotZero();
    }

    @Test
    void aJvmThatKeepsItsSignalsIsRefused() {
        JobResult result = Job.of(Engine.THREADS, 2, Signalled.class)
                .jvmOptions("-Xrs")
                .arguments(directory)
                .run();

        assertThat(result.output()).contains("Cannot handle SIGTERM in this JVM", "without -Xrs");
    }

    /** The last rank signals its own process. */
    public static final class Signalled implements RankTask {
        private final SessionFactory cairn;

        public Signalled(String[] args) {
            cairn = Cairn.builder()
                    .directory(Path.of(args[0]))
                    .checkpointWhen(CheckpointPolicy.onSignal("USR1", Due.CHECKPOINT))
                    .checkpointWhen(CheckpointPolicy.onSignal("TERM", Due.CHECKPOINT_AND_STOP))
                    .build();
        }

        @Override
        public void run(Communicator world) throws Exception {
            Session first = cairn.forRun("first").openSession(world);
            Session second = cairn.forRun("second").openSession(world);
            signal(world, "USR1");
            for (Session session : List.of(first, second)) {
                assertThat(nextRequest(session)).isEqualTo(Due.CHECKPOINT);
                commit(session);
                assertThat(session.checkpointDue()).isEqualTo(Due.NO);
            }
            // Not in the reverse order of their opening.
            first.close();
            world.barrier();
            signal(world, "TERM");
            assertThat(nextRequest(second)).isEqualTo(Due.CHECKPOINT_AND_STOP);
            second.close();
            if (world.rank() == 1) {
                System.out.println("Both sessions heard both signals");
            }
            world.barrier();
            signal(world, "TERM");
            Thread.sleep(60_000);
            System.out.println("Rank " + world.rank() + " outlived SIGTERM");
        }

        private static Due nextRequest(Session session) {
            return Stream.generate(session::checkpointDue)
                    .filter(Due::checkpoint)
                    .findFirst()
                    .orElseThrow();
        }

        private static void signal(Communicator world, String name) throws IOException, InterruptedException {
            if (world.rank() == 1) {
                new ProcessBuilder(
                                "sh",
                                "-c",
                                "kill -s " + name + " "
                                        + ProcessHandle.current().pid())
                        .start()
                        .waitFor();
            }
        }
    }
}
