package dev.cairn.storage.internal.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.geometry.Strided;
import java.util.Arrays;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TilingTest {
    @ParameterizedTest
    @CsvSource({
        "512 512 512, 512 512 512, 1 256 512",
        "512 512 512, 64 64 64, 64 64 64",
        "512 512 512, 128 128 128, 8 128 128",
        "1000 1000, 2 10, 130 1000",
        "5000 5000, 1009 1000, 1009 125",
        "9000000, 1000003, 131072",
        "0 3, 1 3, 1 3"
    })
    void aTileSuitsTheChunks(String shape, String chunk, String tile) {
        assertThat(tiling(lengths(shape), lengths(chunk)).grid.chunk()).isEqualTo(lengths(tile));
    }

    @Test
    void theTilesOfAChunkComeTogether() {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            long[] chunk = random.longs(3, 1, 300).toArray();
            long[] shape = Arrays.stream(chunk)
                    .map(length -> 1 + random.nextLong(3 * length))
                    .toArray();
            Tiling tiling = tiling(shape, chunk);
            assertThat(tiling.bytes()).isBetween(8L, 4L << 20);
            long[] counts = new long[3];
            Arrays.setAll(
                    counts, axis -> Strided.ceilDiv(shape[axis], tiling.grid.chunk()[axis]));
            long[][] chunkAt = new long[(int) Strided.product(counts)][];
            for (int tile = 0; tile < chunkAt.length; tile++) {
                long[] cell = tiling.origin(tile);
                Arrays.setAll(cell, axis -> cell[axis] / chunk[axis]);
                chunkAt[(int) tiling.position(tile)] = cell;
            }
            assertThat(Arrays.asList(chunkAt)).doesNotContainNull().isSortedAccordingTo(Arrays::compare);
        }
    }

    private static Tiling tiling(long[] shape, long[] chunk) {
        return new Tiling(new ArrayDescription("/a", ArrayTraits.plain(ElementType.DOUBLE), shape), chunk);
    }

    private static long[] lengths(String text) {
        return Pattern.compile(" ")
                .splitAsStream(text)
                .mapToLong(Long::parseLong)
                .toArray();
    }
}
