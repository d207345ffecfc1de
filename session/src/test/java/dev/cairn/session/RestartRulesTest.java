package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.IndexMap;
import dev.cairn.api.LayoutException;
import dev.cairn.api.LoadReport;
import dev.cairn.api.RankReport;
import dev.cairn.api.SchemaException;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.mpi.Ranks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One test or more for each rule of which checkpoint a restart reads, and of what it fills. */
class RestartRulesTest extends OnThreads {
    @Checkpointed("line")
    static final class Line {
        @Decomposition
        final Block block;

        @FieldArray
        double[] cells;

        @Attribute
        long step;

        Line(Block block) {
            this.block = block;
            cells = new double[block.arrayLength()];
        }

        static Line at(long step) {
            Line line = new Line(span(6, 0, 6));
            Arrays.setAll(line.cells, cell -> 10.0 * step + cell);
            line.step = step;
            return line;
        }
    }

    @Checkpointed("clock")
    static final class Clock {
        @Attribute
        long step;

        static Clock at(long step) {
            Clock clock = new Clock();
            clock.step = step;
            return clock;
        }
    }

    @Checkpointed("line")
    record Nodes(@Decomposition IndexMap map, @FieldArray double[] cells) {}

    private Checkpoint saveStep(long step) {
        return save(Line.at(step), Clock.at(step));
    }

    @Test
    void loadIsEmptyAndChangesNothingWhereThereIsNoCheckpoint() {
        cairn = cairn.forRun("absent");
        on(2, (session, rank) -> {
            Clock clock = Clock.at(5);
            session.persist(clock);
            assertThat(session.load()).isEmpty();
            assertThat(session.load(Line.class)).isEmpty();
            assertThat(session.restoredFrom()).isEmpty();
            assertThat(clock.step).isEqualTo(5);
        });
        assertThat(files()).isEmpty();
    }

    @Test
    void loadTakesTheNewestCheckpoint() {
        saveStep(1);
        Checkpoint newest = saveStep(2);
        on(3, (session, rank) -> {
            Clock clock = new Clock();
            assertThat(load(session, clock)).isEqualTo(newest);
            assertThat(session.restoredFrom()).contains(newest);
            assertThat(clock.step).isEqualTo(2);
        });
    }

    @Test
    void theFirstLoadChecksAllOfTheFileSharedAmongTheRanksAndLaterOnesDoNot() {
        int length = 4 << 20;
        save(new Line(span(length, 0, length)), Clock.at(1));
        List<LoadReport> reports = new CopyOnWriteArrayList<>();
        cairn = builder()
                .onRestart((rank, report) -> reports.addAll(rank == 0 ? List.of(report) : List.of()))
                .build();
        on(4, (session, rank) -> {
            load(session, new Clock());
            load(session, new Clock());
        });
        long bytes = 8L * length;
        assertThat(reports.get(0).ranks())
                .allSatisfy(rank -> assertThat(rank.bytesRead()).isBetween(bytes / 8, bytes / 2));
        assertThat(reports.get(0).ranks().stream()
                        .mapToLong(RankReport::bytesRead)
                        .sum())
                .isBetween(bytes, bytes * 11 / 10);
        assertThat(reports.get(1).ranks()).allMatch(rank -> rank.bytesRead() < bytes / 100);
    }

    @Test
    void furtherLoadsReadTheSameCheckpointThoughItIsGoneAndANewerOneIsThere() throws IOException {
        Checkpoint first = saveStep(1);
        try (Session session = cairn.openSession()) {
            load(session, new Clock());
            saveStep(2);
            Files.delete(first.path());
            Line line = new Line(span(6, 0, 2));
            assertThat(load(session, line)).isEqualTo(first);
            assertThat(line.cells).containsExactly(10, 11);
        }
    }

    @Test
    void furtherLoadsFillOnlyObjectsNotYetFilled() {
        saveStep(1);
        on(2, (session, rank) -> {
            Clock early = new Clock();
            Clock late = new Clock();
            load(session, early);
            early.step = 99;
            load(session, rank == 0 ? new Object[] {late} : new Object[0]);
            assertThat(early.step).isEqualTo(99);
            assertThat(late.step).isEqualTo(rank == 0 ? 1 : 0);
        });
    }

    @Test
    void aRestartLoadsTheMeshThenPartitionsItAndThenLoadsTheSolution() {
        @Checkpointed("mesh")
        final class Mesh {
            @FieldArray
            int[] colours;
        }
        Mesh stored = new Mesh();
        stored.colours = new int[] {2, 0, 1, 1, 0, 2};
        save(stored, Line.at(0));
        on(3, (session, rank) -> {
            Mesh mesh = new Mesh();
            load(session, mesh);
            long[] mine = IntStream.range(0, mesh.colours.length)
                    .filter(node -> mesh.colours[node] == rank)
                    .asLongStream()
                    .toArray();
            Nodes solution = new Nodes(IndexMap.of(6, mine), new double[mine.length]);
            load(session, solution);
            assertThat(solution.cells())
                    .containsExactly(Arrays.stream(mine).asDoubleStream().toArray());
            commit(session);
        });
        assertThat(stored("line/cells")).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void aCommitEndsTheRestart() {
        saveStep(1);
        on(2, (session, rank) -> {
            Clock clock = new Clock();
            load(session, clock);
            clock.step = 2;
            commit(session);
            clock.step = 99;
            assertThat(load(session).sequence()).isEqualTo(2);
            assertThat(clock.step).isEqualTo(2);
        });
    }

    @Test
    void loadOfACheckpointEndsTheRestartAndBeginsOneFromThatCheckpoint() {
        Checkpoint older = saveStep(1);
        saveStep(2);
        on(2, (session, rank) -> {
            Clock clock = new Clock();
            load(session, clock);
            session.load(older);
            assertThat(clock.step).isEqualTo(1);
            assertThat(session.restoredFrom()).contains(older);
            assertThat(session.load(Line.class)).allMatch(line -> line.step == 1);
            Checkpoint next = commit(session).checkpoint();
            assertThat(next.sequence()).isEqualTo(3);
            assertThat(next.parent()).hasValue(1);
        });
    }

    @Test
    void aSchemaErrorThrowsWithNoFallbackAndNoFreshStart() {
        saveStep(1);
        save(Line.at(2));
        warnings.clear();
        assertThat(failure(2, (session, rank) -> load(session, new Clock())))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("/clock");
        assertThat(warnings).isEmpty();
    }

    @Test
    void anIoErrorThrowsWithNoFallback() {
        saveStep(1);
        Path newest = saveStep(2).path();
        cairn = builder()
                .layer((below, rank) -> new ForwardingStorage(below) {
                    @Override
                    public StorageFile openToRead(Path file) throws IOException {
                        if (rank == 1 && file.equals(newest)) {
                            throw new IOException("Stale file handle");
                        }
                        return super.openToRead(file);
                    }
                })
                .build();
        assertThat(failure(2, (session, rank) -> load(session, new Clock())))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("rank 1", "Stale file handle");
    }

    @Test
    void blocksMayOverlapOrCoverAPartAndAreFilledInPlaceButForTheHalo() {
        saveStep(1);
        on(3, (session, rank) -> {
            Line line = new Line(span(6, rank + 1, rank + 3).withGhosts(new int[] {1}, new int[] {0}));
            double[] array = line.cells;
            array[0] = -1;
            load(session, line);
            assertThat(line.cells).isSameAs(array).containsExactly(-1, 11 + rank, 12 + rank);
        });
    }

    @Test
    void indexMapsMayOverlapOrCoverAPartAndTheirGhostsAreFilled() {
        saveStep(1);
        on(2, (session, rank) -> {
            Nodes nodes = new Nodes(
                    IndexMap.of(6, new long[] {5, rank, 5}, new boolean[] {true, true, false}), new double[3]);
            load(session, nodes);
            assertThat(nodes.cells()).containsExactly(15, 10 + rank, 15);
        });
    }

    @Test
    void aWrongLengthThrows() {
        saveStep(1);
        assertThat(failure(2, (session, rank) -> {
                    Line line = new Line(span(6, 0, 3));
                    line.cells = new double[3 + rank];
                    load(session, line);
                }))
                .isInstanceOf(LayoutException.class)
                .hasMessageContainingAll("rank 1", "/line/cells", "a length of 4", "a length of 3");
    }

    @Test
    void aWrongGlobalShapeThrowsAndChangesNoObjectOnAnyRank() {
        saveStep(1);
        Line sound = new Line(span(6, 0, 3));
        assertThat(failure(2, (session, rank) -> load(session, rank == 0 ? sound : new Line(span(7, 0, 3)))))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("rank 1", "/line/cells", "[6]", "[7]");
        assertThat(sound.cells).containsOnly(0);
        assertThat(sound.step).isZero();
    }

    @Test
    void aMissingMemberThatIsNotNullableThrows() {
        save(new Nodes(IndexMap.of(6, new long[] {0, 1, 2, 3, 4, 5}), new double[6]));
        assertThat(failure(2, (session, rank) -> load(session, new Line(span(6, 0, 3)))))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("step", "@Nullable");
    }

    @ParameterizedTest
    @ValueSource(longs = {12, 900_000_000})
    void aCellThatWasNeverWrittenThrows(long cell) {
        @Checkpointed("sparse")
        record Patch(
                @Decomposition Block block,
                @FieldArray(sparse = true) double[] cells) {}
        long length = 1_000_000_000;
        save(new Patch(span(length, 10, 12), new double[2]));
        assertThat(failure(
                        2,
                        (session, rank) -> load(
                                session,
                                new Patch(
                                        rank == 0 ? span(length, 10, 11) : span(length, cell, cell + 1),
                                        new double[1]))))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("/sparse/cells", "[" + cell + "]", "rank 1", "never written");
    }

    @Test
    void aRankWithAnEmptyBlockStillGetsTheAttributes() {
        saveStep(7);
        on(2, (session, rank) -> {
            Line line = new Line(span(6, 0, 6L * rank));
            load(session, line);
            assertThat(line.step).isEqualTo(7);
        });
    }

    @Test
    void aCommitThatLeavesOutAGroupThatWasNeverLoadedWarnsOnceNamingIt() {
        saveStep(1);
        on(3, (session, rank) -> {
            load(session, new Clock());
            commit(session);
            commit(session);
        });
        assertThat(warnings).singleElement().asString().contains("/line").doesNotContain("/clock");
    }

    @Test
    void aGroupThatAnyRankLoadedMayBeLeftOutInSilence() {
        saveStep(1);
        on(3, (session, rank) -> {
            Line line = new Line(span(6, 0, 6));
            load(session, rank == 2 ? line : new Clock());
            session.remove(line);
            commit(session);
        });
        assertThat(warnings).isEmpty();
    }

    @Test
    void eachRunHasADirectoryAndNumbersOfItsOwnAndTheSameSettings() {
        SessionFactory ensemble = builder().keepLast(1).build();
        Ranks.threads(4, world -> {
            int member = world.rank() / 2;
            try (Session session = ensemble.forRun("member " + member).openSession(world.split(member, 0))) {
                commit(session, Clock.at(member));
                commit(session);
            }
        });
        assertThat(files()).containsExactly("member 0", "member 1");
        assertThat(ensemble.checkpoints()).isEmpty();
        for (int member = 0; member < 2; member++) {
            cairn = ensemble.forRun("member " + member);
            assertThat(cairn.checkpoints()).extracting(Checkpoint::sequence).containsExactly(2L);
            assertThat(restore(Clock.at(9)).step).isEqualTo(member);
        }
    }
}
