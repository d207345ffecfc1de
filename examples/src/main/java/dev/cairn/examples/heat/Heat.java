package dev.cairn.examples.heat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.api.Block;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.Positive;
import java.util.Arrays;

/** One rank's part of a cube whose walls are held at room temperature. Cell width and diffusivity are 1. */
@Checkpointed("heat")
final class Heat {
    private static final double ROOM = 293.15;
    private static final double PEAK = 500;

    @Decomposition
    @Axes({"z", "y", "x"})
    final Block block;

    @FieldArray(units = "K")
    @Finite
    double[] temperature;

    @Attribute
    long step;

    /** The scheme is stable up to a sixth. */
    @Attribute
    @Positive
    @DecimalMax("0.166")
    double dt = 0.125;

    private double[] next;

    /** The block has one layer of ghosts. Those outside the cube are the walls. */
    Heat(Block block) {
        this.block = block;
        temperature = new double[block.arrayLength()];
        Arrays.fill(temperature, ROOM);
        next = temperature.clone();
    }

    /** Puts a hot spot off the centre. */
    void initialise() {
        long[] shape = block.shape();
        long[] offset = block.offset();
        long[] n = block.arrayShape();
        for (int i = 1; i < n[0] - 1; i++) {
            for (int j = 1; j < n[1] - 1; j++) {
                for (int k = 1; k < n[2] - 1; k++) {
                    double x = (offset[0] + i - 0.5) / shape[0] - 0.3;
                    double y = (offset[1] + j - 0.5) / shape[1] - 0.4;
                    double z = (offset[2] + k - 0.5) / shape[2] - 0.6;
                    // Unlike Math, StrictMath gives the same bits on every JVM.
                    temperature[(int) ((i * n[1] + j) * n[2] + k)] +=
                            PEAK * StrictMath.exp(-20 * (x * x + y * y + z * z));
                }
            }
        }
    }

    /** One explicit step of the seven-point stencil. The ghosts must be up to date. */
    void advance() {
        long[] n = block.arrayShape();
        int row = (int) n[2];
        int plane = (int) n[1] * row;
        double[] t = temperature;
        for (int i = 1; i < n[0] - 1; i++) {
            for (int j = 1; j < n[1] - 1; j++) {
                for (int k = 1; k < row - 1; k++) {
                    int c = i * plane + j * row + k;
                    double around = t[c - plane] + t[c + plane] + t[c - row] + t[c + row] + t[c - 1] + t[c + 1];
                    next[c] = t[c] + dt * (around - 6 * t[c]);
                }
            }
        }
        // Each commit reads the field afresh, so the arrays may swap.
        temperature = next;
        next = t;
        step++;
    }
}
