package dev.cairn.session.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.Boxes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PlanUpdateTest {
    private static final int RANKS = 3;
    private static final ArrayTraits DOUBLES = ArrayTraits.plain(ElementType.DOUBLE);

    private static PieceShape shape(String path, Region region) {
        return new PieceShape(path, DOUBLES, "", region, new long[] {Placement.arrayLength(region)});
    }

    /** Particles first, so that the mesh has to change its number. Its rows are dealt in turn, so that fragments travel. */
    private static List<List<PieceShape>> pieces(int particles) {
        return AllRanks.each(
                RANKS,
                rank -> List.of(
                        shape("/particles", Rows.of(particles, (long) rank * particles, (long) RANKS * particles)),
                        shape(
                                "/mesh",
                                IndexMap.of(
                                        600_000,
                                        LongStream.range(0, 200_000)
                                                .map(row -> RANKS * row + rank)
                                                .toArray()))));
    }

    private static List<CommitPlan> first(List<List<PieceShape>> pieces) {
        return AllRanks.plan(Collections.nCopies(pieces.size(), CommitPlan.EMPTY), pieces, new ArrayList<>());
    }

    @Test
    void aChangedParticleCountDoesNotPlanTheMeshAgain() {
        List<CommitPlan> before = first(pieces(70_000));
        List<Fragments> split = new ArrayList<>();

        List<CommitPlan> after = AllRanks.plan(before, pieces(5), split);

        assertThat(after.get(0).arrays())
                .extracting(array -> array.description().path())
                .containsExactly("/mesh", "/particles");
        assertThat(after.get(0).grid(0)).isSameAs(before.get(0).grid(1));
        assertThat(split)
                .allSatisfy(fragments -> assertThat(
                                IntStream.range(0, fragments.size()).map(fragments::array))
                        .containsOnly(1));
        assertBothEndsAgree(before, 600_000 + RANKS * 70_000);
        assertBothEndsAgree(after, 600_000 + RANKS * 5);
    }

    /** Each assigned fragment is one that its rank has, and knows this owner for. */
    private static void assertBothEndsAgree(List<CommitPlan> plans, long allCells) {
        long cells = 0;
        for (int owner = 0; owner < plans.size(); owner++) {
            Fragments assigned = plans.get(owner).assigned();
            for (int row = 0; row < assigned.size(); row++) {
                Fragments local = plans.get(assigned.peer(row)).local();
                int there = local.rowOf(assigned.array(row), assigned.number(row));
                ChunkGrid grid = plans.get(owner).grid(assigned.array(row));
                assertThat(local.peer(there)).isEqualTo(owner);
                assertThat(local.chunk(there)).isEqualTo(assigned.chunk(row));
                Placement piece = plans.get(assigned.peer(row)).placement(local.piece(there));
                Selection atOwner = assigned.selection(row, grid);
                assertThat(local.selection(there, grid).offset()).isEqualTo(atOwner.offset());
                assertThat(local.selection(there, grid).size()).isEqualTo(atOwner.size());
                long start = grid.coordinates(assigned.chunk(row), 0)[0];
                assertThat(IntStream.of(local.inMemory(there, piece.strides()).rows())
                                .map(inMemory -> (int) (piece.map().index(inMemory) - start))
                                .toArray())
                        .isEqualTo(atOwner.rows());
                cells += assigned.cells(row);
            }
        }
        assertThat(cells).isEqualTo(allCells);
    }

    @Test
    void anArrayThatOneRankDropsIsCheckedAgain() {
        List<List<PieceShape>> pieces = new ArrayList<>(pieces(10));
        List<CommitPlan> before = first(pieces);
        pieces.set(2, pieces.get(2).subList(0, 1));

        assertThatThrownBy(() -> AllRanks.plan(before, pieces, new ArrayList<>()))
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("/mesh leave a gap");
    }

    @Test
    void theFragmentsOfABoxAreExactlyItsCells() {
        Random random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            long[] shape = random.longs(1 + random.nextInt(3), 1, 12).toArray();
            long[] offset = LongStream.of(shape).map(random::nextLong).toArray();
            long[] size = IntStream.range(0, shape.length)
                    .mapToLong(axis -> 1 + random.nextLong(shape[axis] - offset[axis]))
                    .toArray();
            Block block = Block.of(shape, offset, size).withGhosts(1);
            ChunkGrid grid = ChunkGrid.of(
                    new ArrayDescription("/a", DOUBLES, shape),
                    LongStream.of(shape)
                            .map(length -> 1 + random.nextLong(length))
                            .toArray());
            Splitter splitter = new Splitter(true, 1);
            splitter.add(0, Placement.of("/a", DOUBLES, block, block.arrayShape()), 0, grid);

            Fragments fragments = splitter.fragments();
            List<long[]> cells = new ArrayList<>();
            IntStream.range(0, fragments.size())
                    .forEach(row -> fragments.selection(row, grid).mark(grid, new BitSet()).stream()
                            .forEach(cell -> cells.add(grid.coordinates(fragments.chunk(row), cell))));
            assertThat(cells.stream().map(Arrays::toString))
                    .doesNotHaveDuplicates()
                    .hasSize((int) Strided.product(size));
            assertThat(cells)
                    .allMatch(cell -> IntStream.range(0, cell.length)
                            .allMatch(axis -> cell[axis] >= offset[axis] && cell[axis] < offset[axis] + size[axis]));
        }
    }

    @Test
    void theOwnerHasMuchOfItsChunkAndEqualClaimsShareTheWork() {
        List<Message> claimed = AllRanks.deliver(RANKS, rank -> {
                    Fragments fragments = new Fragments();
                    new Random(rank)
                            .ints(0, 100)
                            .distinct()
                            .limit(100)
                            .forEach(chunk -> fragments.add(0, (1L << 40) + chunk, 0, 0, rank == 1 ? 10 : 50));
                    fragments.sort();
                    return fragments.claims((array, chunk) -> 0);
                })
                .get(0);

        Claims claims = new Claims(claimed, RANKS);

        assertThat(IntStream.range(0, 100).mapToLong(chunk -> claims.chunk(RANKS * chunk) - (1L << 40)))
                .isEqualTo(LongStream.range(0, 100).boxed().toList());
        assertThat(IntStream.range(0, 100)
                        .mapToObj(chunk -> claims.owner(RANKS * chunk))
                        .collect(Collectors.groupingBy(owner -> owner, Collectors.counting())))
                .isEqualTo(Map.of(0, 50L, 2, 50L));
    }

    @Test
    void theArraysOnAnIndexMapKeepEightBytesForEachRowInAll() {
        List<Integer> rows =
                new ArrayList<>(IntStream.range(0, 1_500_000).boxed().toList());
        Collections.shuffle(rows, new Random(1));
        List<CommitPlan> plans = first(AllRanks.each(RANKS, rank -> {
            IndexMap map = IndexMap.of(
                    rows.size(),
                    rows.subList(500_000 * rank, 500_000 * (rank + 1)).stream()
                            .mapToLong(row -> row)
                            .toArray());
            return List.of(shape("/a", map), shape("/b", map), shape("/c", map));
        }));

        Set<int[]> lists = Collections.newSetFromMap(new IdentityHashMap<>());
        for (CommitPlan plan : plans) {
            for (Fragments table : List.of(plan.local(), plan.assigned())) {
                for (int row = 0; row < table.size(); row++) {
                    lists.add(table.selection(row, plan.grid(table.array(row))).rows());
                    lists.add(table.inMemory(row, new long[1]).rows());
                }
            }
        }

        // The first chunk of each array may have another owner, so that small arrays are spread over the ranks.
        long firstChunks = 2 * plans.get(0).grid(0).chunk()[0];
        assertThat(lists.stream().mapToLong(list -> list.length).sum())
                .isBetween(2L * rows.size(), 2L * rows.size() + firstChunks);
    }

    /** The cells still add up, so only the search for an overlap finds this. A chunk has from a few boxes to hundreds. */
    @Property(tries = 60, seed = "5")
    void aBoxThatHasMovedByOneCellIsAnOverlap(@ForAll long seed) {
        Random random = new Random(seed);
        long[] shape = {9, 11, 13};
        List<Block> boxes =
                new ArrayList<>(Boxes.partition(shape, 2 + random.nextInt(1 << random.nextInt(11)), random));
        first(List.of(boxes.stream().map(box -> shape("/a", box)).toList()));
        Block moved = boxes.remove(random.nextInt(boxes.size()));
        long[] offset = moved.offset();
        int axis = IntStream.range(0, 3)
                .filter(each -> moved.size()[each] < shape[each])
                .findFirst()
                .orElseThrow();
        offset[axis] += offset[axis] == 0 ? 1 : -1;
        boxes.add(Block.of(shape, offset, moved.size()));

        assertThatThrownBy(() -> first(
                        List.of(boxes.stream().map(box -> shape("/a", box)).toList())))
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("overlap");
    }
}
