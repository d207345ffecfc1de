package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Short runs of a {@link Field} on threads. */
final class Runs {
    interface Script {
        void run(Communicator world, Session session, Field field) throws Exception;
    }

    private Runs() {}

    static Cairn.Builder in(Path directory) {
        return Cairn.builder().directory(directory).timeout(Duration.ofSeconds(60));
    }

    static void on(int ranks, SessionFactory cairn, Script script) {
        Ranks.threads(ranks, world -> {
            try (Session session = cairn.openSession(world)) {
                script.run(world, session, Field.in(session, world));
            }
        });
    }

    /** What each rank threw, in rank order; null for one that did not. */
    static List<Throwable> failures(int ranks, SessionFactory cairn, Script script) {
        Throwable[] thrown = new Throwable[ranks];
        on(
                ranks,
                cairn,
                (world, session, field) ->
                        thrown[world.rank()] = catchThrowable(() -> script.run(world, session, field)));
        return Arrays.asList(thrown);
    }

    /** The failure that every rank threw. */
    static Throwable same(List<Throwable> failures) {
        assertThat(failures).doesNotContainNull();
        assertThat(failures.stream().map(Throwable::toString).distinct()).hasSize(1);
        return failures.get(0);
    }

    /** Restarts on three ranks, and commits the next steps. */
    static void advance(SessionFactory cairn, int commits) {
        on(3, cairn, (world, session, field) -> {
            field.load(session);
            for (int i = 0; i < commits; i++) {
                field.commit(session, field.step + 1);
            }
        });
    }

    /** The step that a restart finds, with every cell checked. */
    static long restart(SessionFactory cairn) {
        try (Session session = cairn.openSession()) {
            return Field.in(session).load(session);
        }
    }

    static String name(long sequence) {
        return String.format(Locale.ROOT, "checkpoint-%06d.h5", sequence);
    }

    static List<String> names(long... sequences) {
        return LongStream.of(sequences).mapToObj(Runs::name).toList();
    }

    static boolean isHidden(String name) {
        return name.startsWith(".cairn-");
    }

    /** The names in a real directory, sorted. */
    static List<String> files(Path directory) {
        String[] names = directory.toFile().list();
        return names == null ? List.of() : Stream.of(names).sorted().toList();
    }
}
