package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests of sessions whose ranks are threads, in a fresh directory and with a deadline. */
abstract class OnThreads {
    interface Step {
        void run(Session session, int rank) throws Exception;
    }

    final List<String> warnings = new CopyOnWriteArrayList<>();
    final List<String> notes = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    SessionFactory cairn;

    @BeforeEach
    void buildFactory() {
        cairn = builder().build();
    }

    Cairn.Builder builder() {
        return Cairn.builder()
                .directory(directory)
                .timeout(Duration.ofSeconds(60))
                .onWarning((rank, message) -> warnings.add(message))
                .onRestart((rank, report) -> notes.addAll(rank == 0 ? report.notes() : List.of()));
    }

    /** Runs one session on each of so many ranks. */
    void on(int ranks, Step step) {
        Ranks.threads(ranks, world -> {
            try (Session session = cairn.openSession(world)) {
                step.run(session, world.rank());
            }
        });
    }

    /** Commits the objects of each rank in a session of their own. */
    CommitReport save(int ranks, IntFunction<List<?>> state) {
        AtomicReference<CommitReport> report = new AtomicReference<>();
        on(
                ranks,
                (session, rank) -> report.set(commit(session, state.apply(rank).toArray())));
        return report.get();
    }

    /** Commits objects from one rank. */
    Checkpoint save(Object... state) {
        return save(1, rank -> List.of(state)).checkpoint();
    }

    /** Fills an object on one rank. */
    <T> T restore(T state) {
        on(1, (session, rank) -> load(session, state));
        return state;
    }

    /** What {@code load(Class)} gives each rank. */
    <T> List<List<T>> create(int ranks, Class<T> type) {
        Map<Integer, List<T>> hands = new ConcurrentHashMap<>();
        on(ranks, (session, rank) -> hands.put(rank, session.load(type)));
        return IntStream.range(0, ranks).mapToObj(hands::get).toList();
    }

    /** The failure of a step, which must be the same on all ranks. */
    Throwable failure(int ranks, Step step) {
        List<Throwable> thrown = new CopyOnWriteArrayList<>();
        on(ranks, (session, rank) -> thrown.add(catchThrowable(() -> step.run(session, rank))));
        assertThat(thrown).doesNotContainNull();
        assertThat(thrown)
                .extracting(Throwable::toString)
                .containsOnly(thrown.get(0).toString());
        return thrown.get(0);
    }

    Path newest() {
        List<Checkpoint> all = cairn.checkpoints();
        return all.get(all.size() - 1).path();
    }

    /** A one-dimensional array of the newest checkpoint. */
    double[] stored(String path) {
        try (CheckpointReader reader = Cairn.open(newest())) {
            double[] cells = new double[(int) reader.shape(path)[0]];
            reader.read(path, Rows.of(cells.length), cells);
            return cells;
        }
    }

    List<String> files() {
        return Stream.of(directory.toFile().list()).sorted().toList();
    }

    static CommitReport commit(Session session, Object... state) {
        session.begin();
        Stream.of(state).forEach(session::persist);
        return session.commit();
    }

    static Checkpoint load(Session session, Object... state) {
        Stream.of(state).forEach(session::persist);
        return session.load().orElseThrow();
    }

    /** The cells {@code from} up to {@code to} of a line. */
    static Block span(long length, long from, long to) {
        return Block.of(new long[] {length}, new long[] {from}, new long[] {to - from});
    }
}
