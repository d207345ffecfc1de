package dev.cairn.benchmarks;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.Id;
import dev.cairn.api.Block;

/** A box of a three-dimensional zone. */
@Checkpointed("zone")
final class Zone extends State {
    @Id
    final int id;

    @Decomposition
    final Block block;

    Zone(int id, Block block) {
        super(block.arrayLength());
        this.id = id;
        this.block = block;
    }

    @Override
    int zone() {
        return id;
    }

    @Override
    void forEachCell(CellVisitor visitor) {
        long[] shape = block.shape();
        long[] offset = block.offset();
        long[] size = block.size();
        long[] padded = block.arrayShape();
        int ghost = block.lowGhosts()[0];
        for (long i = 0; i < size[0]; i++) {
            for (long j = 0; j < size[1]; j++) {
                long local = ((i + ghost) * padded[1] + j + ghost) * padded[2] + ghost;
                long global = ((offset[0] + i) * shape[1] + offset[1] + j) * shape[2] + offset[2];
                for (int k = 0; k < size[2]; k++) {
                    visitor.visit((int) local + k, global + k);
                }
            }
        }
    }
}
