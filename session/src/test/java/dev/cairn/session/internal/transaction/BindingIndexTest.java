package dev.cairn.session.internal.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.mapper.internal.Binding;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.mapper.internal.types.TypeRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BindingIndexTest {
    private final Mapper mapper = new Mapper(new TypeRules(Map.of(), Map.of()));

    @Property(tries = 60, seed = "5")
    void itFindsWhatALookAtAllWould(@ForAll long seed) {
        Random random = new Random(seed);
        long[] shape = random.longs(1 + random.nextInt(5), 3, 40).toArray();
        BindingIndex index = new BindingIndex();
        List<Binding> all = new ArrayList<>();
        Map<Integer, double[]> reused = new HashMap<>();
        for (int step = 0; step < 200; step++) {
            long[] whole = random.nextInt(100) == 0 ? new long[] {9} : shape;
            long[] offset = LongStream.of(whole).map(random::nextLong).toArray();
            long[] size = new long[whole.length];
            Arrays.setAll(
                    size,
                    axis -> random.nextLong(1 + Math.min(random.nextInt(20) == 0 ? 9 : 2, whole[axis] - offset[axis])));
            Block block = Block.of(whole, offset, size);
            double[] array = random.nextInt(10) == 0
                    ? reused.computeIfAbsent(block.arrayLength(), double[]::new)
                    : new double[block.arrayLength()];
            Binding binding = mapper.bind("/a" + random.nextInt(2), random.nextInt(100) == 0 ? null : block, array);

            List<Binding> replaced = all.stream().filter(binding::replaces).toList();
            assertThat(Set.copyOf(index.replacedBy(binding))).isEqualTo(Set.copyOf(replaced));

            replaced.forEach(index::remove);
            all.removeAll(replaced);
            index.add(binding);
            all.add(binding);
            assertThat(index.holding(array))
                    .containsExactlyInAnyOrderElementsOf(
                            all.stream().filter(each -> each.holds(array)).toList());
        }
    }
}
