package dev.cairn.s3;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import java.util.Arrays;

/** A state in which every cell tells its step and its place. */
@Checkpointed("line")
final class Line {
    @Decomposition
    final Block block;

    @FieldArray
    final double[] values;

    @Attribute
    long step;

    Line(Block block) {
        this.block = block;
        values = new double[block.arrayLength()];
    }

    static Line of(long cells, Communicator world) {
        return new Line(Block.split(new long[] {cells}, world));
    }

    CommitReport commit(Session session, long next) {
        moveTo(next);
        session.begin();
        return session.commit();
    }

    void moveTo(long next) {
        step = next;
        long first = block.offset()[0];
        Arrays.setAll(values, cell -> next * 1e9 + first + cell);
    }

    /** Loads, checks every cell, and returns the step, which is 0 at a fresh start. */
    long load(Session session) {
        session.persist(this);
        return session.load().isPresent() ? checkedStep() : 0;
    }

    long checkedStep() {
        long first = block.offset()[0];
        for (int cell = 0; cell < values.length; cell++) {
            if (values[cell] != step * 1e9 + first + cell) {
                throw new AssertionError("Cell " + (first + cell) + " of step " + step + " is " + values[cell]);
            }
        }
        return step;
    }
}
