package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Checkpoints to run the command on. */
final class Samples {
    /** ESC, a C1 control, a bidi override, a newline, quotes and markup. */
    static final String HOSTILE = "\033[2J\u009b\u202e\n\"<b>\\@|red x|@ %n \u00e9";

    private Samples() {}

    @Checkpointed("heat")
    static final class Heat {
        @Decomposition
        final Block block;

        @FieldArray(units = "K")
        @Axes({"y", "x"})
        double[] temperature;

        @Attribute
        long step;

        @Attribute
        double[] limits = {Double.NaN, Double.NEGATIVE_INFINITY};

        Heat(Block block, long step) {
            this.block = block;
            this.step = step;
            temperature = new double[block.arrayLength()];
            Arrays.fill(temperature, 300);
        }
    }

    static Path file(Path directory, int sequence) {
        return directory.resolve(String.format("checkpoint-%06d.h5", sequence));
    }

    static SessionFactory factory(Path directory) {
        return Cairn.builder().directory(directory).build();
    }

    /** Commits steps 1 to {@code count} on two ranks. */
    static Path run(Path directory, int count) {
        SessionFactory factory = factory(directory);
        Ranks.threads(2, world -> {
            Heat heat = new Heat(Block.split(new long[] {256, 128}, world), 0);
            try (Session session = factory.openSession(world)) {
                session.persist(heat);
                while (heat.step++ < count) {
                    session.begin();
                    session.tag("note", HOSTILE);
                    session.commit();
                }
            }
        });
        return directory;
    }

    static Path commit(Path directory, Consumer<Session> contents) {
        try (Session session = factory(directory).openSession()) {
            session.begin();
            contents.accept(session);
            return session.commit().checkpoint().path();
        }
    }

    /** A checkpoint with one flat array, {@code /x}. */
    static Path holding(Path directory, Object array) {
        return commit(directory, session -> session.write("x", Rows.of(Array.getLength(array)), array));
    }

    /** Changes a byte among the cells of a file from {@link #run}. */
    static void damage(Path file) throws IOException {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(50_000);
            bytes.write(0x5a);
        }
    }

    static void truncate(Path file) throws IOException {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 1000));
    }

    /** Raises the format version, and mends the header's checksum. */
    static void makeTooNew(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.putInt(72, 99).putInt(76, 0).array(), 0, 192);
        Files.write(file, bytes.putInt(76, (int) checksum.getValue()).array());
    }

    /** A plain file, which these Python statements fill through {@code f}. */
    static Path plain(Path file, String statements) {
        Judges.h5py(
                "import h5py, sys, numpy as np\nf = h5py.File(sys.argv[1], 'w')\n" + statements + "\nf.close()", file);
        return file;
    }

    static void assertOnlyText(String output) {
        assertThat(output).doesNotContain("\033", "\u009b", "\u202e", "\n\"<b>");
    }
}
