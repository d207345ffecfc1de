package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PreCommit;
import dev.cairn.api.Block;
import dev.cairn.api.CairnException;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.IndexMap;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.RankNames;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One test or more for each rule of transactions. */
class TransactionRulesTest extends OnThreads {
    @Checkpointed("line")
    static final class Line {
        @Decomposition
        Block block;

        @FieldArray
        double[] cells;

        @Attribute
        long step;

        Runnable hook = () -> {};

        Line(Block block, double... cells) {
            this.block = block;
            this.cells = cells;
        }

        @PreCommit
        void prepare() {
            hook.run();
        }
    }

    @Checkpointed("note")
    record Note(@Id String name, @Attribute int value) {}

    private List<String> groups() {
        try (CheckpointReader reader = Cairn.open(newest())) {
            return reader.groups();
        }
    }

    @Test
    void membersAreReadAfreshAtEachCommit() {
        on(2, (session, rank) -> {
            Line line = new Line(span(2, rank, rank + 1), rank);
            commit(session, line);
            line.cells[0] += 10;
            commit(session);
            assertThat(stored("line/cells")).containsExactly(10, 11);
            line.cells = new double[] {20 + rank};
            commit(session);
            assertThat(stored("line/cells")).containsExactly(20, 21);
            line.block = span(2, 1 - rank, 2 - rank);
            line.step = 4;
            commit(session);
        });
        assertThat(stored("line/cells")).containsExactly(21, 20);
        assertThat(restore(new Line(span(2, 0, 0))).step).isEqualTo(4);
    }

    @Test
    void aChangeOfRegionOnOneRankAloneIsNoticed() {
        on(3, (session, rank) -> {
            for (int last = 0; last < 3; last++) {
                session.begin();
                double[] rows = new double[rank == 1 ? last : 1];
                Arrays.fill(rows, rank);
                session.write("rows", Rows.of(rows.length), rows);
                session.commit();
            }
        });
        assertThat(stored("rows")).containsExactly(0, 1, 1, 2);
    }

    @Test
    void membersAreReadAfterPreCommit() {
        Line line = new Line(span(1, 0, 1), 1);
        line.hook = () -> {
            line.block = span(2, 0, 2);
            line.cells = new double[] {2, 3};
        };
        save(line);
        assertThat(stored("line/cells")).containsExactly(2, 3);
    }

    @Test
    void arraysAreReadInPlaceWithNoCopyOfTheState() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        int length = 8 << 20;
        Line line = new Line(span(length, 0, length), new double[length]);
        on(1, (session, rank) -> {
            commit(session, line);
            long before = threads.getCurrentThreadAllocatedBytes();
            commit(session);
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8L * length / 16);
        });
    }

    @Test
    void writeCopiesSoThatTheArrayMayBeReusedAtOnce() {
        on(2, (session, rank) -> {
            double[] scratch = new double[1];
            session.begin();
            for (int cell = rank; cell < 6; cell += 2) {
                scratch[0] = cell;
                session.write("cells", span(6, cell, cell + 1), scratch);
            }
            scratch[0] = -1;
            session.commit();
        });
        assertThat(stored("cells")).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void aLazySupplierIsCalledOnceInOrderOnTheCommittingThread() {
        on(2, (session, rank) -> {
            List<String> calls = new ArrayList<>();
            session.begin();
            for (String path : List.of("b", "empty", "a")) {
                session.writeLazily(path, Rows.of(path.equals("empty") ? 0 : 1), double[].class, () -> {
                    calls.add(path + Thread.currentThread().getId());
                    return new double[1];
                });
            }
            assertThat(calls).isEmpty();
            session.commit();
            commit(session);
            long thread = Thread.currentThread().getId();
            assertThat(calls).containsExactly("b" + thread, "empty" + thread, "a" + thread);
        });
    }

    @Test
    void aLazyArrayIsNotTouchedAfterTheNextSupplierIsCalled() {
        int length = 3_000_017;
        List<List<Block>> hands = Boxes.deal(Boxes.partition(new long[] {length}, 90, new Random(1)), 3, new Random(2));
        on(3, (session, rank) -> {
            double[] scratch = new double
                    [hands.get(rank).stream().mapToInt(Block::arrayLength).max().orElseThrow()];
            session.begin();
            for (Block block : hands.get(rank)) {
                session.writeLazily("cells", block, double[].class, () -> {
                    Arrays.fill(scratch, -1);
                    Boxes.forEachCell(block, (local, global) -> scratch[local] = (double) global);
                    return scratch;
                });
            }
            assertThat(session.commit().ranks()).anyMatch(each -> each.cellBytesSent() > 0);
        });
        assertThat(Arrays.mismatch(
                        stored("cells"),
                        IntStream.range(0, length).asDoubleStream().toArray()))
                .isEqualTo(-1);
    }

    @Test
    void aSupplierThatFailsOrGivesTooLittleFailsTheCommitEverywhere() {
        Map<String, Supplier<double[]>> suppliers = Map.of(
                "it returned null", () -> null,
                "a length of 1", () -> new double[1],
                "no scratch",
                        () -> {
                            throw new IllegalStateException("no scratch");
                        });
        suppliers.forEach((words, bad) -> assertThat(failure(3, (session, rank) -> {
                    session.begin();
                    session.writeLazily("cells", Rows.of(2), double[].class, rank == 1 ? bad : () -> new double[2]);
                    session.commit();
                }))
                .isInstanceOf(CairnException.class)
                .hasMessageContainingAll("rank 1", "/cells", words));
        assertThat(files()).isEmpty();
    }

    @Test
    void writesAndTagsLastForOneTransaction() {
        on(2, (session, rank) -> {
            session.begin();
            session.tag("rank " + rank, "here");
            session.write("once", Rows.of(1), new int[1]);
            assertThat(session.commit().checkpoint().tags()).isEqualTo(Map.of("rank 0", "here", "rank 1", "here"));
            assertThat(commit(session).checkpoint().tags()).isEmpty();
        });
        try (CheckpointReader reader = Cairn.open(newest())) {
            assertThat(reader.arrays()).isEmpty();
        }
    }

    @Test
    void aRemovedObjectIsInNoLaterCommit() {
        on(1, (session, rank) -> {
            Note gone = new Note("gone", 1);
            Note kept = new Note("kept", 1);
            commit(session, gone, kept, kept);
            session.remove(gone);
            session.remove(new Note("kept", 1));
            commit(session);
        });
        assertThat(groups()).containsExactly("/note/kept");
        assertThat(create(1, Note.class).get(0)).hasSize(1);
    }

    @Test
    void rollbackDropsWritesTagsPersistsAndRemoves() {
        on(2, (session, rank) -> {
            Note kept = new Note("kept", 1);
            session.persist(kept);
            session.begin();
            session.remove(kept);
            session.persist(new Note("dropped", 2));
            session.tag("dropped", "yes");
            session.write("dropped", Rows.of(1), new int[1]);
            session.writeLazily("lazy", Rows.of(1), int[].class, () -> {
                throw new AssertionError("called");
            });
            session.rollback();
            assertThat(commit(session).checkpoint().tags()).isEmpty();
        });
        assertThat(files()).containsExactly("checkpoint-000001.h5");
        try (CheckpointReader reader = Cairn.open(newest())) {
            assertThat(reader.groups()).containsExactly("/note/kept");
            assertThat(reader.arrays()).isEmpty();
        }
    }

    @Test
    void rollbackNeverChangesAnObject() {
        Line line = new Line(span(1, 0, 1), 1);
        on(1, (session, rank) -> {
            commit(session, line);
            session.begin();
            line.cells[0] = 2;
            line.step = 2;
            session.rollback();
        });
        assertThat(line.cells).containsExactly(2);
        assertThat(line.step).isEqualTo(2);
    }

    @Test
    void aNestedBeginIsAnErrorAndLeavesTheTransactionOpen() {
        on(2, (session, rank) -> {
            session.begin();
            session.tag("kept", "yes");
            assertThatThrownBy(session::begin)
                    .isInstanceOf(TransactionException.class)
                    .hasMessageContainingAll("rank " + rank, "begin()");
            assertThat(session.commit().checkpoint().tags()).containsKey("kept");
        });
    }

    @Test
    void aCommitWithoutBeginIsAnErrorOnAllRanks() {
        assertThat(failure(3, (session, rank) -> {
                    if (rank != 1) {
                        session.begin();
                    }
                    session.commit();
                }))
                .isInstanceOf(TransactionException.class)
                .hasMessageContainingAll("rank 1", "call begin() first");
        assertThat(files()).isEmpty();
    }

    @Test
    void writesAndTagsNeedATransactionAndAllCallsAnOpenSession() {
        Session session = cairn.openSession();
        assertThatThrownBy(() -> session.tag("a", "b")).isInstanceOf(TransactionException.class);
        assertThatThrownBy(() -> session.write("a", Rows.of(0), new int[0])).isInstanceOf(TransactionException.class);
        session.close();
        assertThatThrownBy(session::begin)
                .isInstanceOf(TransactionException.class)
                .hasMessageContaining("closed");
    }

    @Test
    void twoPiecesThatClaimOneCellFailTheCommitNamingArrayAndCoordinates() {
        assertThat(failure(
                        2,
                        (session, rank) -> commit(
                                session,
                                new Line(
                                        span(900_000, 400_000L * rank, 400_001 + 499_999L * rank),
                                        new double[400_001 + 99_999 * rank]))))
                .isInstanceOf(LayoutException.class)
                .hasMessageContainingAll("/line/cells", "[400000]", RankNames.here(0) + " and " + RankNames.here(1));
        assertThat(writeNodes(new long[] {4, 0, 2}, new long[] {3, 1, 2}))
                .hasMessageContainingAll("/nodes", "overlap", "[2]");
        assertThat(writeNodes(new long[] {4, 0, 2}, new long[] {3, 3}))
                .hasMessageContainingAll("/nodes", "[3]", "twice by rank 1");
        assertThat(files()).isEmpty();
    }

    @Test
    void aCellThatNoPieceClaimsFailsTheCommitNamingArrayAndCoordinates() {
        assertThat(failure(
                        2,
                        (session, rank) -> commit(
                                session, new Line(span(9_000_000, 8_999_999L * rank, 1 + 8_999_999L * rank), 0))))
                .isInstanceOf(LayoutException.class)
                .hasMessageContainingAll("/line/cells", "gap", "the cell [");
        assertThat(writeNodes(new long[] {4, 0}, new long[] {3, 1})).hasMessageContainingAll("/nodes", "gap", "[2]");
        assertThat(files()).isEmpty();
    }

    private Throwable writeNodes(long[]... ofRanks) {
        return failure(ofRanks.length, (session, rank) -> {
            session.begin();
            session.write("nodes", IndexMap.of(5, ofRanks[rank]), new int[ofRanks[rank].length]);
            session.commit();
        });
    }

    @Test
    void ranksMustAgreeOnATagAndOnAnArrayWithNoDecomposition() {
        @Checkpointed("table")
        record Table(@FieldArray int[] entries) {}
        assertThat(failure(3, (session, rank) -> commit(session, new Table(new int[] {1, rank / 2}))))
                .isInstanceOf(LayoutException.class)
                .hasMessageContainingAll("/table/entries", "rank 2");
        assertThat(failure(2, (session, rank) -> {
                    session.begin();
                    session.tag("phase", "of " + rank);
                    session.commit();
                }))
                .hasMessageContainingAll("phase", "\"of 0\"", "\"of 1\"");
    }

    @Test
    void aFailedCommitRollsBackAndTheSessionGoesOn() {
        on(2, (session, rank) -> {
            assertThatThrownBy(() -> commit(session, new Note("disputed", rank)))
                    .isInstanceOf(LayoutException.class);
            assertThat(commit(session, new Note("agreed", 1)).checkpoint().sequence())
                    .isEqualTo(1);
        });
        assertThat(groups()).containsExactly("/note/agreed");
    }
}
