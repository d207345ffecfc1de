package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.testkit.Judges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of a restart for what belongs to one piece: its rows, its own values, and the rank that it goes to. */
class PieceRulesTest extends OnThreads {
    @Checkpointed("patch")
    static final class Patch {
        @Id
        int level;

        @Decomposition
        Block block;

        @Decomposition
        Rows ions = Rows.of(0);

        @FieldArray(on = "ions")
        long[] labels = {};

        @PerPiece
        @Nullable
        Long seed;

        private Patch() {}

        static Patch blank(int level, Block block) {
            Patch patch = new Patch();
            patch.level = level;
            patch.block = block;
            return patch;
        }

        static Patch of(int level, Block block, long seed, int ions) {
            Patch patch = blank(level, block);
            patch.seed = seed;
            patch.ions = Rows.of(ions);
            patch.labels = LongStream.range(100 * seed, 100 * seed + ions).toArray();
            return patch;
        }
    }

    @Checkpointed("swarm")
    static final class Swarm {
        @Decomposition
        Rows rows;

        @FieldArray
        long[] labels;

        Swarm(long... labels) {
            this.labels = labels;
            rows = Rows.of(labels.length);
        }
    }

    @Checkpointed("dice")
    static final class Dice {
        @PerPiece
        long seed;

        Dice(long seed) {
            this.seed = seed;
        }
    }

    @Checkpointed("tile")
    record Tile(
            @Decomposition Block block,
            @FieldArray int[] cells,
            @PerPiece int writer) {}

    private static Block cell(long number) {
        return span(4, number, number + 1);
    }

    private void saveSwarms() {
        save(3, rank -> List.of(new Swarm(new long[][] {{0, 1, 2, 3, 4}, {}, {5, 6}}[rank])));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void withABlockRowsAndPerPieceValuesAreMatchedByIdAndBox(int readers) {
        save(
                2,
                rank -> IntStream.range(0, 4)
                        .mapToObj(number -> Patch.of(rank, cell(number), 10 * rank + number, number))
                        .toList());
        on(readers, (session, rank) -> {
            List<Patch> patches = IntStream.range(0, 8)
                    .filter(number -> number % readers == rank)
                    .mapToObj(number ->
                            Patch.blank(number / 4, cell(3 - number % 4).withGhosts(1)))
                    .toList();
            load(session, patches.toArray());
            for (Patch patch : patches) {
                int number = (int) patch.block.offset()[0];
                Patch expected = Patch.of(patch.level, patch.block, 10L * patch.level + number, number);
                assertThat(patch.seed).isEqualTo(expected.seed);
                assertThat(patch.labels).isEqualTo(expected.labels);
                assertThat(patch.ions).isEqualTo(Rows.of(number, number * (number - 1L) / 2, 6));
            }
        });
    }

    @Test
    void theRowsOfABoxThatWasNotStoredThrow() {
        save(2, rank -> List.of(Patch.of(0, span(4, 2L * rank, 2L * rank + 2), rank, 3)));
        assertThat(failure(2, (session, rank) -> load(session, Patch.blank(0, span(4, rank, 1 + 3L * rank)))))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("ions", "load(");
    }

    @Test
    void aPieceStillMatchesAfterARenamingThatReordersItsBlocks() {
        @Checkpointed("staggered")
        record Before(
                @Decomposition Block cells,
                @Decomposition Block faces,
                @PerPiece long seed) {}
        @Checkpointed("staggered")
        final class After {
            @Decomposition(formerly = "cells")
            Block volumes = span(4, 0, 4);

            @Decomposition
            Block faces = span(5, 0, 5);

            @PerPiece
            long seed;
        }
        save(new Before(span(4, 0, 4), span(5, 0, 5), 7));
        assertThat(restore(new After()).seed).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aSparseArrayThatWasNullInSomePiecesIsNullInThemAgain(int readers) {
        @Checkpointed("slab")
        final class Slab {
            @Decomposition
            final Block block;

            @FieldArray(sparse = true)
            double @Nullable [] absorber;

            Slab(int number, double @Nullable [] absorber) {
                this.block = cell(number);
                this.absorber = absorber;
            }
        }
        save(3, rank -> List.of(new Slab(rank, rank == 1 ? null : new double[] {5 + rank})));
        on(readers, (session, rank) -> {
            Slab slab = new Slab(rank, null);
            load(session, slab);
            assertThat(slab.absorber).isEqualTo(rank == 1 ? null : new double[] {5 + rank});
        });
    }

    @Test
    void aPieceWhoseBlockIsNullKeepsItsRowsBesidePiecesThatHaveOne() {
        @Checkpointed("carrier")
        final class Carrier {
            @Decomposition
            @Nullable
            Block block;

            @Decomposition
            Rows rows;

            @FieldArray(on = "rows")
            long[] labels;

            Carrier(int rank, long... labels) {
                this.block = rank == 0 ? null : span(4, 0, 4);
                this.labels = labels;
                rows = Rows.of(labels.length);
            }
        }
        save(2, rank -> List.of(new Carrier(rank, 7 + rank)));
        on(2, (session, rank) -> {
            Carrier carrier = new Carrier(rank);
            load(session, carrier);
            assertThat(carrier.labels).containsExactly(7 + rank);
        });
    }

    @Test
    void withoutABlockAPieceGetsItsOwnBackOnTheSameRanks() {
        save(3, rank -> List.of(new Swarm(new long[rank]), new Swarm(rank, 9), new Dice(rank), new Dice(10 + rank)));
        on(3, (session, rank) -> {
            Swarm first = new Swarm();
            Swarm second = new Swarm();
            Dice one = new Dice(-1);
            Dice other = new Dice(-1);
            load(session, one, first, second, other);
            assertThat(first.labels).hasSize(rank);
            assertThat(second.labels).containsExactly(rank, 9);
            assertThat(List.of(one.seed, other.seed)).containsExactly((long) rank, 10L + rank);
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 7", "2, 4 3", "4, 2 2 2 1", "9, 1 1 1 1 1 1 1 0 0"})
    void onOtherRanksRowsAreSharedOutEvenlyInOrder(int readers, String shares) {
        saveSwarms();
        int[] counts = Stream.of(shares.split(" ")).mapToInt(Integer::parseInt).toArray();
        on(readers, (session, rank) -> {
            Swarm swarm = new Swarm();
            load(session, swarm);
            int offset = Arrays.stream(counts, 0, rank).sum();
            assertThat(swarm.rows).isEqualTo(Rows.of(counts[rank], offset, 7));
            assertThat(swarm.labels)
                    .isEqualTo(LongStream.range(offset, offset + counts[rank]).toArray());
        });
    }

    @Test
    void noRowIsLostWhenARankOfTheSameCountHoldsNoPiece() {
        saveSwarms();
        on(3, (session, rank) -> {
            load(session, rank == 0 ? new Object[0] : new Object[] {new Swarm()});
            commit(session);
        });
        assertThat(restore(new Swarm()).labels).containsExactly(0, 1, 2, 3, 4, 5, 6);
    }

    @Test
    void rowsMayAllBeGone() {
        save(2, rank -> List.of(new Swarm()));
        assertThat(restore(new Swarm(1, 2)).rows).isEqualTo(Rows.of(0));
        assertThat(Judges.h5py("import sys, h5py; print(h5py.File(sys.argv[1])['swarm/labels'][...])", newest()))
                .isEqualToIgnoringNewLines("[]");
    }

    @Test
    void aPerPieceValueWithNoMatchThrows() {
        save(2, rank -> List.of(new Dice(rank)));
        assertThat(failure(3, (session, rank) -> load(session, new Dice(-1))))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("seed", "no stored piece matches");
    }

    @Test
    void aNullablePerPieceValueWithNoMatchKeepsItsValue() {
        save(Patch.of(0, span(4, 0, 4), 1, 2));
        Patch idle = restore(Patch.of(0, span(4, 0, 0), 42, 1));
        assertThat(idle.seed).isEqualTo(42);
        assertThat(idle.ions.count()).isZero();
        assertThat(notes).singleElement().asString().contains("seed", "left at its default");
    }

    private List<List<Block>> saveTiles(List<Block> blocks, int ranks) {
        List<List<Block>> hands = Boxes.deal(blocks, ranks, new Random(3));
        save(
                ranks,
                rank -> hands.get(rank).stream()
                        .map(block -> new Tile(block, numbered(block), rank))
                        .toList());
        return hands;
    }

    private static int[] numbered(Block block) {
        int[] cells = new int[block.arrayLength()];
        Boxes.forEachCell(block, (local, global) -> cells[local] = (int) global + 1);
        return cells;
    }

    @Test
    void loadOfAClassDealsWholePiecesWithTheirHalosToTheRanksThatWroteThem() {
        List<List<Block>> hands = saveTiles(Boxes.partition(new long[] {41, 37}, 30, new Random(1)), 4);
        List<List<Tile>> created = create(4, Tile.class);
        for (int rank = 0; rank < 4; rank++) {
            assertThat(created.get(rank)).extracting(Tile::block).isEqualTo(hands.get(rank));
            assertThat(created.get(rank)).extracting(Tile::writer).containsOnly(rank);
            assertThat(created.get(rank))
                    .allSatisfy(tile -> assertThat(tile.cells()).isEqualTo(numbered(tile.block())));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7})
    void onAnotherCountLoadOfAClassDealsRunsOfEvenWeight(int readers) {
        List<Block> blocks = new ArrayList<>(Boxes.grid(new long[] {97, 89, 23}, new long[] {16, 16, 16}));
        // One corner is refined, so that equal counts of pieces would be far from equal weights.
        blocks.remove(0);
        Boxes.grid(new long[] {16, 16, 16}, new long[] {2, 4, 4})
                .forEach(fine -> blocks.add(Block.of(new long[] {97, 89, 23}, fine.offset(), fine.size())));
        saveTiles(blocks, 4);
        List<List<Tile>> created = create(readers, Tile.class);

        assertThat(created.stream().flatMap(List::stream).map(Tile::block)).containsExactlyInAnyOrderElementsOf(blocks);
        ToLongFunction<Block> weight = block -> block.withGhosts(0).arrayLength();
        long share = 97 * 89 * 23 / readers;
        long heaviest = blocks.stream().mapToLong(weight).max().orElseThrow();
        assertThat(heaviest).isLessThan(share / 2);
        for (List<Tile> hand : created) {
            assertThat(hand.stream().map(Tile::block).mapToLong(weight).sum())
                    .isBetween(share - heaviest, share + heaviest);
            assertThat(hand).allSatisfy(tile -> assertThat(tile.cells()).isEqualTo(numbered(tile.block())));
        }
    }

    @ParameterizedTest
    @CsvSource({"8, 4", "10, 4", "7, 6"})
    void onAnotherCountLoadOfAClassKeepsNeighboursTogether(int side, int readers) {
        int tiles = 16;
        saveTiles(Boxes.grid(new long[] {tiles * side, tiles * side}, new long[] {side, side}), 5);
        int[][] owners = new int[tiles][tiles];
        List<List<Tile>> created = create(readers, Tile.class);
        for (int rank = 0; rank < readers; rank++) {
            for (Tile tile : created.get(rank)) {
                owners[(int) tile.block().offset()[0] / side][(int) tile.block().offset()[1] / side] = rank;
            }
        }
        int parted = 0;
        for (int i = 0; i < tiles; i++) {
            for (int j = 1; j < tiles; j++) {
                parted += (owners[i][j] == owners[i][j - 1] ? 0 : 1) + (owners[j][i] == owners[j - 1][i] ? 0 : 1);
            }
        }
        // Of the 480 pairs of neighbours, a deal at random would part 360 or more.
        assertThat(parted).isLessThanOrEqualTo(tiles * readers);
    }

    @Test
    void rowsCountInTheWeightOfAPiece() {
        save(
                1,
                rank -> IntStream.range(0, 4)
                        .mapToObj(number -> Patch.of(0, cell(number), number, number == 0 ? 90 : 30))
                        .toList());
        assertThat(create(2, Patch.class)).extracting(List::size).containsExactly(1, 3);
    }

    @Test
    void createdObjectsAreManagedAndRanksMayGetNone() {
        save(2, rank -> List.of(Patch.of(rank, span(4, 0, 4), rank + 1, 2)));
        on(5, (session, rank) -> {
            List<Patch> patches = session.load(Patch.class);
            assertThat(session.load(Patch.class)).isEqualTo(patches);
            patches.forEach(patch -> patch.labels[1] = -1);
            commit(session);
        });
        assertThat(create(1, Patch.class).get(0))
                .extracting(patch -> patch.level + Arrays.toString(patch.labels))
                .containsExactly("0[100, -1]", "1[200, -1]");
        assertThat(warnings).singleElement().asString().contains("changes nothing", "reload()");
    }
}
