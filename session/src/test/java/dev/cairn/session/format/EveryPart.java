package dev.cairn.session.format;

import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.Communicator;
import dev.cairn.api.Parts;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Boxes;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.Arrays;

/** The state in the kept checkpoint of format 4. Those files never change, so neither may what this stores. */
public final class EveryPart {
    static final int CELLS = 512;
    private static final long[] SHAPE = {EveryFeature.RANKS * CELLS};

    /** The values stay as they are, so the second commit reuses their parts. */
    @Checkpointed("line")
    record Line(
            @Decomposition Block block,
            @FieldArray(units = "m") @Axes("x") float[] values,
            @FieldArray(compression = "deflate") int[] steps) {
        static Line of(Block block, int step) {
            Line line = new Line(block, new float[block.arrayLength()], new int[block.arrayLength()]);
            Boxes.forEachCell(block, (local, global) -> line.values[local] = global);
            Arrays.fill(line.steps, step);
            return line;
        }
    }

    @Checkpointed("spot")
    record Spot(
            @Decomposition Block block,
            @FieldArray(sparse = true) double[] values) {
        static Spot of(int rank) {
            return new Spot(
                    Block.of(new long[] {100_000}, new long[] {40_000L * rank}, new long[] {2}),
                    new double[] {rank, 1});
        }
    }

    private EveryPart() {}

    static Block blockOf(Communicator world) {
        return Block.split(SHAPE, world);
    }

    /** Takes an empty directory, and leaves the state in its second checkpoint. */
    public static void main(String[] args) {
        SessionFactory cairn = Cairn.builder()
                .directory(Path.of(args[0]))
                .alignment(64)
                .parts(Parts.of(2))
                .incremental()
                .keepLast(1)
                .build();
        Ranks.threads(EveryFeature.RANKS, world -> {
            try (Session session = cairn.openSession(world)) {
                Line line = Line.of(blockOf(world), 0);
                session.persist(line);
                session.persist(Spot.of(world.rank()));
                for (int step = 1; step <= 2; step++) {
                    Arrays.fill(line.steps, step);
                    session.begin();
                    session.commit();
                }
            }
        });
    }
}
