package dev.cairn.api.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RadixSortTest {
    @ParameterizedTest
    @CsvSource({"0, 0", "1, 0", "9, 62", "300, 58", "5000, 40", "5000, 0"})
    void keysRiseAndEqualOnesKeepTheirOrder(int count, int shift) {
        long[] keys = new Random(count).longs(count).map(key -> key >>> shift).toArray();

        assertThat(RadixSort.order(keys.clone()))
                .isEqualTo(IntStream.range(0, count)
                        .boxed()
                        .sorted((one, other) -> Long.compareUnsigned(keys[one], keys[other]))
                        .mapToInt(Integer::intValue)
                        .toArray());
    }
}
