package dev.cairn.examples.workflow;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.api.Block;
import java.util.Arrays;

/** A cube whose walls stay at room temperature, while a source of heat circles inside it. All of a job's state. */
@Checkpointed("heat")
final class Heat {
    private static final double ROOM_KELVIN = 300;
    private static final double SOURCE_KELVIN_PER_STEP = 2;
    private static final double STEPS_PER_TURN = 1000;
    /** The explicit scheme is stable up to 1/6. */
    private static final double DIFFUSION = 0.125;

    @Decomposition
    final Block block;

    @FieldArray(units = "K")
    @Finite
    double[] temperature;

    @Attribute
    long step;

    @Attribute
    long steps;

    @Attribute
    long every;

    private double[] next;

    /** Cairn calls this too, with the stored block, and then sets the annotated fields. */
    private Heat(Block block) {
        this.block = block;
        temperature = new double[block.arrayLength()];
        Arrays.fill(temperature, ROOM_KELVIN);
        next = temperature.clone();
    }

    static Heat of(JobRequest request) {
        long[] shape = {request.size(), request.size(), request.size()};
        Heat heat = new Heat(Block.of(shape, new long[3], shape));
        heat.steps = request.steps();
        heat.every = request.every();
        return heat;
    }

    int size() {
        return Math.toIntExact(block.shape()[0]);
    }

    boolean isFinished() {
        return step >= steps;
    }

    boolean isDueForCheckpoint() {
        return isFinished() || step % every == 0;
    }

    void takeStep() {
        diffuse();
        addSource();
        step++;
    }

    private void diffuse() {
        int n = size();
        double[] t = temperature;
        for (int z = 1; z < n - 1; z++) {
            for (int y = 1; y < n - 1; y++) {
                int row = (z * n + y) * n;
                for (int i = row + 1; i < row + n - 1; i++) {
                    double around = t[i - 1] + t[i + 1] + t[i - n] + t[i + n] + t[i - n * n] + t[i + n * n];
                    next[i] = t[i] + DIFFUSION * (around - 6 * t[i]);
                }
            }
        }
        temperature = next;
        next = t;
    }

    /** Heats a rod along the first axis. StrictMath gives the same bits in every JVM, and so after every restart. */
    private void addSource() {
        int n = size();
        double angle = 2 * Math.PI * (double) step / STEPS_PER_TURN;
        int y = (int) (n * (0.5 + 0.25 * StrictMath.sin(angle)));
        int x = (int) (n * (0.5 + 0.25 * StrictMath.cos(angle)));
        for (int z = n / 4; z < n - n / 4; z++) {
            temperature[(z * n + y) * n + x] += SOURCE_KELVIN_PER_STEP;
        }
    }
}
