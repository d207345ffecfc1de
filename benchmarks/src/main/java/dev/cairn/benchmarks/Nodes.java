package dev.cairn.benchmarks;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Rows;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Rows in a random order: the worst case of an unstructured mesh. */
@Checkpointed("nodes")
final class Nodes extends State {
    @Decomposition
    final IndexMap map;

    private Nodes(IndexMap map) {
        super(map.count());
        this.map = map;
    }

    /** A run of one permutation of all rows, which is the same on all ranks for one seed. */
    static Nodes shuffled(Rows run, long seed) {
        long[] all = LongStream.range(0, run.total()).toArray();
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = all.length - 1; i > 0; i--) {
            int other = random.nextInt(i + 1);
            long swapped = all[i];
            all[i] = all[other];
            all[other] = swapped;
        }
        return new Nodes(IndexMap.of(
                run.total(), Arrays.copyOfRange(all, (int) run.offset(), (int) run.offset() + run.count())));
    }

    @Override
    void forEachCell(CellVisitor visitor) {
        for (int row = 0; row < map.count(); row++) {
            visitor.visit(row, map.index(row));
        }
    }
}
