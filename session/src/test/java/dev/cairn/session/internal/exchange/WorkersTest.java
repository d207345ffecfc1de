package dev.cairn.session.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cairn.api.CairnException;
import dev.cairn.api.internal.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class WorkersTest {
    @Test
    void asManyTasksRunAtOnceAsThereAreThreads() {
        CyclicBarrier all = new CyclicBarrier(24);
        Set<Thread> threads = ConcurrentHashMap.newKeySet();

        try (Workers workers = new Workers(Environment.REAL, 24)) {
            Stream.generate(() -> workers.submit(() -> {
                        threads.add(Thread.currentThread());
                        assertDoesNotThrow(() -> all.await(30, TimeUnit.SECONDS));
                    }))
                    .limit(72)
                    .toList()
                    .forEach(task -> workers.await(task, Long.MAX_VALUE, () -> {}));
        }

        assertThat(threads).hasSize(24).contains(Thread.currentThread());
    }

    @Test
    void whatHelpersHandOverRunsOnTheCallersThreadBeforeTheirTasksCountAsDone() {
        List<Thread> steps = new ArrayList<>();

        try (Workers workers = new Workers(Environment.REAL, 4)) {
            Stream.generate(() ->
                            workers.submit(() -> workers.handOver(() -> steps.add(Thread.currentThread()), 2 << 20)))
                    .limit(5000)
                    .toList()
                    .forEach(task -> workers.await(task, Long.MAX_VALUE, () -> {}));
        }

        assertThat(steps).hasSize(5000).containsOnly(Thread.currentThread());
    }

    @Test
    void theCallerDoesAllIfNoThreadCanBeStarted() {
        Environment full = new Environment() {
            @Override
            public void start(String name, boolean daemon, Runnable task) {
                throw new OutOfMemoryError("unable to create native thread");
            }
        };
        List<Integer> done = new ArrayList<>();

        try (Workers workers = new Workers(full, 4)) {
            IntStream.range(0, 5)
                    .mapToObj(number -> workers.submit(() -> done.add(number)))
                    .toList()
                    .forEach(task -> workers.await(task, Long.MAX_VALUE, () -> {}));
        }

        assertThat(done).containsExactly(0, 1, 2, 3, 4);
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 6, 6", "3, 0, 3, 3", "0, 9, 6, 9", "3, 9, 3, 3", "8, 2, 8, 2"})
    void theBuildersCountsBoundACommit(int all, int compressing, int plain, int compressed) {
        Threads threads = new Threads(all, compressing, List.of());

        assertThat(threads.forCommit(6, false)).isEqualTo(plain);
        assertThat(threads.forCommit(6, true)).isEqualTo(compressed);
    }

    @Test
    void aCheckedExceptionOfAHelperReachesTheCaller() {
        CyclicBarrier both = new CyclicBarrier(2);
        Thread caller = Thread.currentThread();
        Runnable task = () -> {
            assertDoesNotThrow(() -> both.await(30, TimeUnit.SECONDS));
            if (Thread.currentThread() != caller) {
                WorkersTest.<RuntimeException>sneak(new TimeoutException("in a layer"));
            }
        };

        try (Workers workers = new Workers(Environment.REAL, 2)) {
            List<CompletableFuture<Boolean>> tasks = List.of(workers.submit(task), workers.submit(task));

            assertThatThrownBy(() -> tasks.forEach(each -> workers.await(each, Long.MAX_VALUE, () -> {})))
                    .isInstanceOf(CairnException.class)
                    .hasCauseInstanceOf(TimeoutException.class);
        }
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void sneak(Throwable checked) throws E {
        throw (E) checked;
    }
}
