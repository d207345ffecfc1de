package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.Communicator;
import dev.cairn.api.ConflictException;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two writers in one directory, and readers beside a writer. */
class OtherJobsTest {
    @TempDir
    Path directory;

    @TempDir
    Path signals;

    private SessionFactory plain() {
        return Runs.in(directory).keepLast(1).build();
    }

    /** Lets another job commit once, just before the first operation that matches. */
    private Trap overtakenAt(Predicate<Operation> moment) {
        return Trap.before(Trap.first(moment), () -> Runs.advance(plain(), 1));
    }

    @Test
    void aCheckpointThatAppearsDuringASessionFailsItsCommits() {
        List<Throwable> failures = Runs.failures(3, plain(), (world, session, field) -> {
            field.commit(session, 1);
            if (world.rank() == 0) {
                Runs.advance(plain(), 1);
            }
            assertThatThrownBy(() -> field.commit(session, 20)).isInstanceOf(ConflictException.class);
            field.commit(session, 21);
        });
        assertThat(Runs.same(failures)).isInstanceOf(ConflictException.class).hasMessageContaining(Runs.name(2));
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(2));
        assertThat(Runs.restart(plain())).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "SYNC", "LINK", "RENAME"})
    void anOvertakenCommitReplacesNothing(Kind moment) {
        AtomicBoolean committing = new AtomicBoolean();
        Cairn.Builder builder =
                Runs.in(directory).layer(overtakenAt(operation -> committing.get() && operation.is(0, moment)));
        SessionFactory cairn = (moment == Kind.RENAME ? builder.layer(Trap.noHardLinks()) : builder).build();
        assertThat(Runs.same(Runs.failures(3, cairn, (world, session, field) -> {
                    committing.set(true);
                    field.commit(session, 99);
                })))
                .isInstanceOf(ConflictException.class);
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1));
        assertThat(Runs.restart(plain())).isEqualTo(1);
    }

    /** Restarts and commits until it is told to stop, and prints each commit that returned. */
    public static final class Racer implements RankTask {
        private final String[] args;

        public Racer(String[] args) {
            this.args = args;
        }

        @Override
        public void run(Communicator world) throws InterruptedException {
            Cairn.Builder builder = Runs.in(Path.of(args[0]));
            SessionFactory cairn =
                    (Boolean.parseBoolean(args[3]) ? builder : builder.layer(Trap.noHardLinks())).build();
            Random pauses = new Random(args[2].hashCode());
            int won = 0;
            int lost = 0;
            while (world.allGather(Files.exists(Path.of(args[1])) ? 1 : 0)[0] == 0) {
                try (Session session = cairn.openSession(world)) {
                    Field field = Field.in(session, world);
                    field.moveTo(field.load(session) + 1);
                    session.begin();
                    session.tag("job", args[2]);
                    long sequence = session.commit().checkpoint().sequence();
                    System.out.println("won " + sequence);
                    won++;
                } catch (ConflictException | StorageException e) {
                    assertThat(e).hasMessageContaining("other job");
                    lost++;
                    Thread.sleep(pauses.nextInt(20));
                }
                if (won >= 10 && lost >= 10) {
                    System.out.println("enough");
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void twoRealJobsNeverBothGetOneNumber(boolean links) throws IOException {
        Path stop = signals.resolve("stop");
        Function<String, RunningJob> start = name -> Job.of(Engine.THREADS, 2, Racer.class)
                .arguments(directory, stop, name, links)
                .start();
        Map<Long, String> winners = new HashMap<>();
        try (RunningJob one = start.apply("one");
                RunningJob other = start.apply("other")) {
            one.awaitLine("enough");
            other.awaitLine("enough");
            Files.createFile(stop);
            Map.of("one", one, "other", other)
                    .forEach((name, job) -> job.await()
                            .successfulOutput()
                            .lines()
                            .filter(line -> line.startsWith("won "))
                            .distinct()
                            .forEach(line -> assertThat(winners.put(Long.valueOf(line.substring(4)), name))
                                    .isNull()));
        }
        assertThat(Runs.files(directory)).hasSize(winners.size());
        for (Checkpoint checkpoint : plain().checkpoints()) {
            assertThat(checkpoint.tags()).containsEntry("job", winners.get(checkpoint.sequence()));
            assertThat(Field.stepIn(Cairn.open(checkpoint.path()))).isEqualTo(checkpoint.sequence());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aLoadFollowsAWriterThatPrunesJustBeforeARankOpens(int rank) {
        Runs.advance(plain(), 1);
        SessionFactory reader = Runs.in(directory)
                .layer(overtakenAt(operation -> operation.is(rank, Kind.OPEN_TO_READ)))
                .build();
        Runs.on(
                3,
                reader,
                (world, session, field) -> assertThat(field.load(session)).isEqualTo(2));
    }

    @Test
    void soDoesAListing() {
        Runs.advance(plain(), 1);
        SessionFactory reader = Runs.in(directory)
                .layer(overtakenAt(operation -> operation.is(0, Kind.OPEN_TO_READ)))
                .build();
        assertThat(reader.checkpoints().stream().map(Checkpoint::sequence)).containsExactly(2L);
    }

    @Test
    void oneListingThatMissesBothTheOldAndTheNewIsNoFreshStart() {
        Runs.advance(plain(), 1);
        AtomicBoolean miss = new AtomicBoolean();
        SessionFactory reader = Runs.in(directory)
                .layer((below, rank) -> new ForwardingStorage(below) {
                    @Override
                    public List<String> list(Path path) throws IOException {
                        return miss.getAndSet(false) ? List.of() : super.list(path);
                    }
                })
                .build();
        try (Session session = reader.openSession()) {
            miss.set(true);
            assertThat(Field.in(session).load(session)).isEqualTo(1);
        }
    }

    @Test
    void readersBesideAPruningWriterAlwaysFindAWholeCheckpoint() {
        SessionFactory cairn = Runs.in(directory).keepLast(2).build();
        Runs.advance(cairn, 1);
        CompletableFuture<Void> writer =
                CompletableFuture.runAsync(() -> Runs.advance(cairn, 100), task -> new Thread(task).start());
        try {
            do {
                List<Checkpoint> listed = cairn.checkpoints();
                long newest = listed.get(listed.size() - 1).sequence();
                Runs.on(
                        3,
                        cairn,
                        (world, session, field) ->
                                assertThat(field.load(session)).isGreaterThanOrEqualTo(newest));
            } while (!writer.isDone());
        } finally {
            writer.join();
        }
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(100, 101));
    }
}
