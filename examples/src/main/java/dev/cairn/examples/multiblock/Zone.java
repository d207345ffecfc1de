package dev.cairn.examples.multiblock;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.OnLoad;
import dev.cairn.api.Block;

/** A rank's part of one zone of a membrane that is clamped at its edge. Cell width and wave speed are 1. */
@Checkpointed("zone")
final class Zone {
    private static final double DT = 0.5;

    /** Each name is a group with a shape of its own, such as {@code /zone/inlet}. */
    @Id
    private final String name;

    /** Where the zone's first cell lies on the membrane. {@code cairn series} places the zone there. */
    @Attribute(onLoad = OnLoad.KEEP)
    final double[] origin;

    @Decomposition
    @Axes({"y", "x"})
    private final Block block;

    @FieldArray(units = "mm")
    @Finite
    final double[] displacement;

    @FieldArray
    private final double[] velocity;

    /** The block has one layer of ghosts. Those in no zone stay at rest. */
    Zone(String name, Block block, double... origin) {
        this.origin = origin.clone();
        this.name = name;
        this.block = block;
        displacement = new double[block.arrayLength()];
        velocity = new double[block.arrayLength()];
    }

    /** Lifts the inlet into a hump. */
    void initialise() {
        if (!name.equals("inlet")) {
            return;
        }
        long[] n = block.arrayShape();
        for (int i = 1; i < n[0] - 1; i++) {
            for (int j = 1; j < n[1] - 1; j++) {
                displacement[(int) (i * n[1] + j)] = hump(0, i) * hump(1, j);
            }
        }
    }

    /** One leapfrog step of the wave equation. The ghosts must be up to date. */
    void advance() {
        long[] n = block.arrayShape();
        int row = (int) n[1];
        double[] u = displacement;
        for (int i = 1; i < n[0] - 1; i++) {
            for (int c = i * row + 1; c < (i + 1) * row - 1; c++) {
                velocity[c] += DT * (u[c - row] + u[c + row] + u[c - 1] + u[c + 1] - 4 * u[c]);
            }
        }
        for (int c = 0; c < u.length; c++) {
            u[c] += DT * velocity[c];
        }
    }

    private double hump(int axis, int index) {
        double x = (block.offset()[axis] + index - 0.5) / block.shape()[axis];
        return 4 * x * (1 - x);
    }
}
