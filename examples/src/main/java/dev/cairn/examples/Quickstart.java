package dev.cairn.examples;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.api.Block;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.Arrays;

/** The manual's sample of a grid: a cube that cools to room temperature. Each run goes on where the last one stopped. */
// spotless:off
// sample begin
public class Quickstart {
    @Checkpointed("heat")
    static class Heat {
        @Decomposition final Block block;
        @FieldArray(units = "K") @Finite final double[] temperature;
        @Attribute long step;

        Heat(Block block) {
            this.block = block;
            this.temperature = new double[block.arrayLength()];
        }
    }

    /** Takes ten more steps each time it is run. */
    public static void main(String[] args) {
        SessionFactory cairn = Cairn.builder().directory(Path.of("out")).keepLast(3).strict().build();
        Ranks.threads(4, world -> { // or Ranks.mpi(...), Ranks.mpj(args, ...)
            Heat heat = new Heat(Block.split(new long[] {64, 64, 64}, world));
            try (Session session = cairn.openSession(world)) {
                session.persist(heat);
                if (session.load().isEmpty()) { // fills heat, whatever number of ranks wrote it
                    Arrays.fill(heat.temperature, 400);
                }
                for (int i = 0; i < 10; i++) {
                    session.begin();
                    Arrays.setAll(heat.temperature, cell -> 0.9 * heat.temperature[cell] + 30);
                    heat.step++;
                    session.commit(); // one HDF5 file, whole or not at all
                }
                System.out.println("Rank " + world.rank() + " is at step " + heat.step);
            }
        });
    }
}
// sample end
// spotless:on
