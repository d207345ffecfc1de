package dev.cairn.session.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.Boxes;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkShapesTest {
    private static long[] choose(ArrayTraits traits, List<Block> blocks) {
        long[] shape = traits.withComponents(blocks.get(0).shape());
        Footprint footprint = new Footprint(new ArrayDescription("/a", traits, shape));
        blocks.forEach(
                block -> footprint.add(Placement.of("/a", traits, block, traits.withComponents(block.arrayShape()))));
        return ChunkShapes.choose(new ArrayDescription("/a", traits, shape), footprint, false);
    }

    @Property(tries = 400, seed = "7")
    void chunksAreBoundedAndPadLittle(@ForAll long seed) {
        Random random = new Random(seed);
        int axes = 1 + random.nextInt(4);
        long[] shape = random.longs(axes, 1, (long) Math.pow(1e10, 1.0 / axes)).toArray();
        ElementType type = ElementType.ofCode(random.nextInt(8));
        ArrayTraits traits = new ArrayTraits(
                type,
                random.nextInt(4),
                random.nextBoolean(),
                false,
                false,
                false,
                "",
                null,
                List.of(),
                CellForm.PLAIN);
        long[] chunk = choose(traits, Boxes.partition(shape, 20 + random.nextInt(200), random));

        long[] whole = traits.withComponents(shape);
        long bytes = Strided.product(chunk) * type.bytes();
        long stored =
                ChunkGrid.of(new ArrayDescription("/a", traits, whole), chunk).count() * bytes;
        long data = Strided.product(whole) * type.bytes();
        assertThat(bytes)
                .as("%s of %s", Arrays.toString(chunk), Arrays.toString(whole))
                .isBetween(data < 1 << 20 ? 1L : ChunkShapes.USUAL_MIN_BYTES, (long) ChunkShapes.MAX_BYTES);
        assertThat((double) stored / data).isBetween(1.0, 1.06);
    }

    @Property(tries = 300, seed = "11")
    void chunksDivideEqualBlocks(@ForAll long seed) {
        Random random = new Random(seed);
        long[] size = random.longs(3, 1, 300).toArray();
        long[] shape = {2 * size[0], 3 * size[1], 2 * size[2]};
        List<Block> blocks = IntStream.range(0, 12)
                .mapToObj(i ->
                        Block.of(shape, new long[] {i / 6 * size[0], i / 2 % 3 * size[1], i % 2 * size[2]}, size))
                .toList();
        long[] chunk = choose(ArrayTraits.plain(ElementType.DOUBLE), blocks);
        IntStream.range(0, 3)
                .forEach(axis -> assertThat(size[axis] % chunk[axis])
                        .as("%s in %s", Arrays.toString(chunk), Arrays.toString(size))
                        .isZero());
    }

    @ParameterizedTest
    @ValueSource(ints = {101, 128, 179})
    void anUnevenCutOfTheLastAxisDoesNotMakeRowsOfOneCell(int cut) {
        long[] shape = {255, 255, 255};
        long[] chunk = choose(
                ArrayTraits.plain(ElementType.DOUBLE),
                List.of(
                        Block.of(shape, new long[3], new long[] {255, 255, cut}),
                        Block.of(shape, new long[] {0, 0, cut}, new long[] {255, 255, 255 - cut})));
        assertThat(chunk[2]).isGreaterThanOrEqualTo(32);
    }

    @Test
    void smallUnevenBlocksAreCutMostlyAlongTheSlowestAxis() {
        long[] shape = {220, 220, 220};
        List<Block> blocks = IntStream.range(0, 8000)
                .mapToObj(i -> {
                    long[] place = {i / 400, i / 20 % 20, i % 20};
                    return Block.of(
                            shape,
                            LongStream.of(place).map(n -> 11 * n + 2 * (n % 2)).toArray(),
                            LongStream.of(place).map(n -> n % 2 == 0 ? 13 : 9).toArray());
                })
                .toList();

        assertThat(choose(ArrayTraits.plain(ElementType.DOUBLE), blocks))
                .isSorted()
                .endsWith(220);
    }
}
