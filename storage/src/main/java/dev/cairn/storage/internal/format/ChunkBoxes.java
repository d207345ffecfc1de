package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Strided;

/** Cuts runs of an array's chunks into the few boxes of cells that they cover. */
final class ChunkBoxes {
    interface Visitor {
        /** The corners are valid until this returns. */
        void visit(int part, long[] first, long[] last);
    }

    private final ChunkGrid grid;
    private final long[] shape;
    private final long[] first;
    private final long[] last;

    ChunkBoxes(ChunkGrid grid) {
        this.grid = grid;
        shape = grid.array().traits().folded(grid.array().shape());
        first = new long[shape.length];
        last = new long[shape.length];
    }

    /** As HDF5 sees it. */
    long[] shape() {
        return shape;
    }

    ChunkScan.RunVisitor to(Visitor visitor) {
        return (part, chunk, count) -> {
            for (long done = 0; done < count; ) {
                done += cut(chunk + done, count - done);
                visitor.visit(part, first, last);
            }
        };
    }

    /** Sets the corners of the largest box that starts at a chunk, and returns its number of chunks. */
    private long cut(long chunk, long most) {
        long[] strides = grid.gridStrides();
        long[] edges = grid.chunk();
        long taken = 0;
        long rest = chunk;
        for (int axis = 0; axis < shape.length; axis++) {
            first[axis] = rest / strides[axis] * edges[axis];
            rest %= strides[axis];
            long left = shape[axis] - first[axis];
            long along = Strided.ceilDiv(left, edges[axis]);
            if (taken == 0) {
                boolean takesWholeLayers = rest == 0 && most >= strides[axis];
                along = takesWholeLayers ? Math.min(along, most / strides[axis]) : 1;
                taken = takesWholeLayers ? along * strides[axis] : 0;
            }
            last[axis] = first[axis] + Math.min(left, along * edges[axis]) - 1;
        }
        return taken;
    }
}
