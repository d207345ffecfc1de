package dev.cairn.mpi.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.mpi.Ranks;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class RunningTaskTest {
    @Test
    void eachRankKnowsItsPlaceAndTheInnermostTaskCounts() {
        Ranks.threads(3, world -> {
            Ranks.threads(1, inner -> assertThat(TaskScope.current()).contains(new TaskScope.RunningTask(0, 1)));
            assertThat(TaskScope.current()).contains(new TaskScope.RunningTask(world.rank(), 3));
        });
        assertThat(TaskScope.current()).isEmpty();
    }

    @Test
    void aThreadThatARankStartsBelongsToItUntilTheTaskEnds() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            Ranks.threads(2, world -> {
                if (world.rank() == 1) {
                    assertThat(pool.submit(TaskScope::current).get()).contains(new TaskScope.RunningTask(1, 2));
                }
            });
            assertThat(pool.submit(TaskScope::current).get()).isEmpty();
        } finally {
            pool.shutdown();
        }
    }
}
