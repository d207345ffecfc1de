package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.Compression;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random partitions of random shapes, written on N ranks and read on M, with other halos. */
class RoundTripPropertyTest {
    private static final long[] LENGTHS = {1, 2, 3, 5, 7, 8, 13, 16, 31, 32, 37, 64, 67, 101, 127, 1009, 65_537};

    @Checkpointed("grid")
    static final class Patch {
        @Decomposition
        final Block block;

        @FieldArray
        double[] wide;

        @FieldArray
        byte[] narrow;

        @Attribute
        long step;

        Patch(Block block) {
            this.block = block;
            wide = new double[block.arrayLength()];
            narrow = new byte[block.arrayLength()];
            Arrays.fill(wide, -1);
            Arrays.fill(narrow, (byte) -1);
        }

        Patch filled() {
            Boxes.forEachCell(block, (local, global) -> {
                wide[local] = global + 0.5;
                narrow[local] = (byte) (global % 101);
            });
            step = 7;
            return this;
        }
    }

    @Property(tries = 150, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void whatOneDecompositionWritesAnotherReads(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        long[] shape = new long[1 + random.nextInt(random.nextInt(4) == 0 ? 8 : 3)];
        long cells = 1;
        for (int axis = 0; axis < shape.length; axis++) {
            do {
                shape[axis] = LENGTHS[random.nextInt(LENGTHS.length)];
            } while (cells * shape[axis] > 600_000);
            cells *= shape[axis];
        }
        List<List<Block>> written =
                Boxes.deal(Boxes.partition(shape, 1 + random.nextInt(40), random), 1 + random.nextInt(7), random);
        List<List<Block>> read =
                Boxes.deal(Boxes.partition(shape, 1 + random.nextInt(40), random), 1 + random.nextInt(7), random);
        Path directory = Files.createTempDirectory("cairn-property");
        SessionFactory cairn = Cairn.builder()
                .directory(directory)
                .timeout(Duration.ofSeconds(60))
                .compression(seed % 3 == 0 ? Compression.deflate(1) : Compression.NONE)
                .build();
        try {
            Ranks.threads(written.size(), world -> {
                try (Session session = cairn.openSession(world)) {
                    written.get(world.rank()).forEach(block -> session.persist(new Patch(block).filled()));
                    session.begin();
                    if (seed % 4 == 0) {
                        session.commitAsync();
                    } else {
                        session.commit();
                    }
                }
            });
            Ranks.threads(read.size(), world -> {
                try (Session session = cairn.openSession(world)) {
                    List<Patch> patches =
                            read.get(world.rank()).stream().map(Patch::new).toList();
                    patches.forEach(session::persist);
                    assertThat(session.load()).isPresent();
                    for (Patch patch : patches) {
                        Patch expected = new Patch(patch.block).filled();
                        assertThat(Arrays.mismatch(patch.wide, expected.wide))
                                .as("%s", patch.block)
                                .isEqualTo(-1);
                        assertThat(Arrays.mismatch(patch.narrow, expected.narrow))
                                .as("%s", patch.block)
                                .isEqualTo(-1);
                        assertThat(patch.step).isEqualTo(7);
                    }
                }
            });
            if (random.nextInt(10) == 0) {
                assertThat(Judges.h5py("""
                        import sys, h5py, numpy
                        wide = h5py.File(sys.argv[1])["grid/wide"]
                        print(list(wide.shape), (wide[...].ravel() == numpy.arange(wide.size) + 0.5).all())
                        """, cairn.checkpoints().get(0).path()))
                        .isEqualToIgnoringNewLines(Arrays.toString(shape) + " True");
            }
        } finally {
            Files.deleteIfExists(directory.resolve("checkpoint-000001.h5"));
            Files.delete(directory);
        }
    }
}
