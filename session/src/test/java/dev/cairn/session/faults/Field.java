package dev.cairn.session.faults;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.session.Boxes;
import java.util.Arrays;

/** A state in which every cell tells its step, so that a mix of two checkpoints shows. */
@Checkpointed("field")
final class Field {
    /** The step of a field that was neither advanced nor loaded. */
    static final long FRESH = 0;

    private static final long[] SHAPE = {101, 131};

    @Decomposition
    final Block block;

    @FieldArray
    final double[] values;

    @Attribute
    long step = FRESH;

    private Field(Block block) {
        this.block = block;
        values = new double[block.arrayLength()];
    }

    static Field whole() {
        return new Field(Block.split(SHAPE, 1, 0));
    }

    static Field in(Session session) {
        Field field = whole();
        session.persist(field);
        return field;
    }

    static Field in(Session session, Communicator world) {
        long from = firstRow(world.rank(), world.size());
        long rows = firstRow(world.rank() + 1, world.size()) - from;
        Field field = new Field(Block.of(SHAPE, new long[] {from, 0}, new long[] {rows, SHAPE[1]}));
        session.persist(field);
        return field;
    }

    /** Higher ranks get more rows, so that chunks straddle ranks and cells travel. */
    private static long firstRow(int rank, int ranks) {
        return SHAPE[0] * rank * (rank + 5) / (ranks * (ranks + 5L));
    }

    /** Checks a whole file and every cell in it, and returns its step. */
    static long stepIn(CheckpointReader opened) {
        try (CheckpointReader reader = opened) {
            reader.verify();
            Field field = whole();
            reader.read("field/values", field.block, field.values);
            field.step = (Long) reader.attributes("field").get("step");
            return field.checkedStep();
        }
    }

    void moveTo(long next) {
        step = next;
        Boxes.forEachCell(block, (local, global) -> values[local] = valueAt(global));
    }

    CommitReport commit(Session session, long next) {
        return commit(session, next, Mode.PLAIN);
    }

    CommitReport commit(Session session, long next, Mode mode) {
        session.begin();
        moveTo(next);
        return mode.commit(session, () -> Arrays.fill(values, -1));
    }

    /** Loads, checks every cell, and returns the step. */
    long load(Session session) {
        return session.load().isPresent() ? checkedStep() : FRESH;
    }

    long checkedStep() {
        Boxes.forEachCell(block, (local, global) -> {
            if (values[local] != valueAt(global)) {
                throw new AssertionError("Cell " + global + " of step " + step + " is " + values[local]);
            }
        });
        return step;
    }

    private double valueAt(long cell) {
        return step * 1e6 + cell;
    }
}
