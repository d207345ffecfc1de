package dev.cairn.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegionsTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 6, 7, 12, 30, 64})
    void aSplitOwnsEveryCellOnceInBalancedBoxes(int parts) {
        long[] shape = {13, 31, 8};
        int[] owners = new int[13 * 31 * 8];
        List<Block> blocks = IntStream.range(0, parts)
                .mapToObj(part -> Block.split(shape, parts, part))
                .toList();
        for (Block block : blocks) {
            long[] offset = block.offset();
            long[] size = block.size();
            for (int cell = 0; cell < block.arrayLength(); cell++) {
                owners[
                        (int) (((offset[0] + cell / (size[1] * size[2])) * 31 + offset[1] + cell / size[2] % size[1])
                                        * 8
                                + offset[2]
                                + cell % size[2])]++;
            }
            IntStream.range(0, 3)
                    .forEach(axis ->
                            assertThat(blocks.get(0).size()[axis] - size[axis]).isBetween(0L, 1L));
        }
        assertThat(owners).containsOnly(1);
    }

    @Test
    void regionsCopyWhatTheyAreGivenAndWhatTheyGive() {
        long[] numbers = {4, 1};
        Block block = Block.of(numbers, new long[2], numbers);
        IndexMap map = IndexMap.of(5, numbers);
        numbers[0] = 0;
        block.size()[0] = 0;
        map.indices()[0] = 0;
        assertThat(block.size()).containsExactly(4, 1);
        assertThat(map.indices()).containsExactly(4, 1);
    }

    @Test
    void theArrayLengthIncludesTheHalo() {
        Block block = Block.of(new long[] {10, 10}, new long[] {2, 3}, new long[] {4, 5});
        assertThat(block.withGhosts(new int[] {1, 0}, new int[] {2, 1}).arrayLength())
                .isEqualTo(7 * 6);
    }

    @Test
    void impossibleRegionsAreRefused() {
        long[] huge = {1L << 40, 1L << 40};
        assertThatThrownBy(() -> Block.of(new long[] {4}, new long[] {2}, new long[] {3}))
                .hasMessageContaining("leaves the array on axis 0");
        assertThatThrownBy(() -> Block.of(new long[] {4}, new long[] {1}, new long[] {Long.MAX_VALUE}))
                .hasMessageContaining("leaves the array");
        assertThatThrownBy(() -> Block.of(huge, new long[2], new long[2])).hasMessageContaining("2^63");
        assertThatThrownBy(() -> Block.of(new long[9], new long[9], new long[9]))
                .hasMessageContaining("1 to 8 axes");
        assertThatThrownBy(() ->
                        Block.split(new long[] {1 << 20, 1 << 20}, 1, 0).arrayLength())
                .isInstanceOf(LimitException.class);
        assertThatThrownBy(() -> Block.split(new long[] {4}, 1, 0).withGhosts(-1))
                .hasMessageContaining("halo width");
        assertThatThrownBy(() -> IndexMap.of(3, new long[] {1, 3})).hasMessageContaining("Row 1 has the index 3");
        assertThatThrownBy(() -> Rows.of(-1)).isInstanceOf(IllegalArgumentException.class);
    }
}
