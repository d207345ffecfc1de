package dev.cairn.storage.internal.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.io.LocalStorage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A dataset as h5py read it; the type is empty if it is not numeric. */
record Judged(Path file, String path, String type, String shape, ByteBuffer values) {
    /** The scripts of these names, after the one that defines {@code judge}. */
    static String script(String... names) {
        return Stream.concat(Stream.of("judge"), Stream.of(names))
                .map(Judged::resource)
                .collect(Collectors.joining("\n"));
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Judged.class.getResourceAsStream(name + ".py"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<Judged> parse(Path directory, String output) throws IOException {
        byte[] all = Files.readAllBytes(directory.resolve("judged"));
        return output.lines()
                .map(line -> line.split("\t", -1))
                .map(fields -> new Judged(
                        directory.resolve(fields[0]),
                        fields[1],
                        fields[2],
                        fields[3],
                        ByteBuffer.wrap(all)
                                .position(Integer.parseInt(fields[4]))
                                .slice()))
                .toList();
    }

    static ForeignFile open(Path file) {
        return ForeignFile.open(new LocalStorage(), file);
    }

    static Map<Path, List<Judged>> byFile(List<Judged> all) {
        return all.stream().collect(Collectors.groupingBy(Judged::file));
    }

    void check(ForeignFile opened) {
        ForeignArray array = opened.array(path);
        String what = path + " in " + file.getFileName();
        assertThat(array.type().name() + Arrays.toString(array.shape()))
                .as(what)
                .isEqualTo(type + shape);
        ByteBuffer whole = readWhole(array);
        assertThat(whole.mismatch(values.slice(0, whole.limit())))
                .as("first wrong byte of " + what)
                .isEqualTo(-1);
    }

    /** Reads the tiles in their cheapest order, and checks that this is an order. */
    static ByteBuffer readWhole(ForeignArray array) {
        long[] shape = array.shape();
        long[] tile = array.tile();
        int width = array.type().bytes();
        int last = shape.length - 1;
        long[] counts = IntStream.range(0, shape.length)
                .mapToLong(a -> (shape[a] + tile[a] - 1) / tile[a])
                .toArray();
        int[] order = new int[(int) Strided.product(counts)];
        Arrays.fill(order, -1);
        IntStream.range(0, order.length).forEach(number -> order[(int) array.position(number)] = number);
        assertThat(order).doesNotContain(-1);
        assertThat(Strided.product(tile) * width).isBetween(1L, 4L << 20);
        ByteBuffer cells =
                ByteBuffer.allocateDirect((int) Strided.product(tile) * width).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer whole = ByteBuffer.allocate((int) Strided.product(shape) * width);
        for (int number : order) {
            array.read(number, cells);
            long[] corner = coordinates(number, counts);
            for (long first = 0; first < Strided.product(tile); first += tile[last]) {
                long[] within = coordinates(first, tile);
                long index = 0;
                boolean inside = true;
                for (int axis = 0; axis <= last; axis++) {
                    long at = corner[axis] * tile[axis] + within[axis];
                    inside &= at < shape[axis];
                    index = index * shape[axis] + at;
                }
                if (inside) {
                    long row = Math.min(tile[last], shape[last] - corner[last] * tile[last]);
                    whole.put((int) index * width, cells, (int) first * width, (int) row * width);
                }
            }
        }
        return whole;
    }

    private static long[] coordinates(long index, long[] shape) {
        long[] at = new long[shape.length];
        long rest = index;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            at[axis] = rest % shape[axis];
            rest /= shape[axis];
        }
        return at;
    }
}
