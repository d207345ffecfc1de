package dev.cairn.api.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlabPoolTest {
    private final SlabPool pool = new SlabPool();

    @Test
    void failedWorkGivesBackItsSlabsButNotThoseThatAreBeingSent() {
        List<Slab> taken = new ArrayList<>();
        Runnable work = () -> {
            taken.addAll(List.of(pool.take(100), pool.take(100), pool.take(100)));
            pool.give(taken.get(0));
            pool.keepPastScope(taken.get(2));
            throw new IllegalStateException("disk full");
        };
        assertThatThrownBy(() -> pool.scoped(work)).hasMessage("disk full");

        assertThat(List.of(pool.take(100), pool.take(100))).containsExactlyInAnyOrder(taken.get(0), taken.get(1));
        assertThat(pool.take(100)).isNotIn(taken);
    }

    @Test
    void aSlabInUseOutlivesItsPool() {
        Slab slab = pool.take(4 << 20);
        pool.close();

        assertThat(slab.slice(0, 8).putLong(0, 7).getLong(0)).isEqualTo(7);
        pool.give(slab);
        assertThat(pool.take(4 << 20)).isNotSameAs(slab);
    }

    @Test
    void aSlabStartsOnACacheLineAndHasItsSize() {
        for (int bytes : new int[] {1, 100, 4096, 1 << 20, 40 << 20}) {
            Slab slab = Slab.allocateDirect(bytes);
            assertThat(slab.slice(0, bytes).alignmentOffset(0, 64)).isZero();
            assertThat(slab.capacity()).isEqualTo(bytes);
            slab.free();
        }
    }
}
