package dev.cairn.mpi.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.internal.Environment;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RunningClockTest {
    @Test
    void aStepThatOverrunsCountsForLittleButForSomething() throws InterruptedException {
        RunningClock clock = new RunningClock(Environment.REAL);
        Thread.sleep(120);

        assertThat(clock.now()).isZero();
        assertThat(clock.step(0)).isBetween(1L, Duration.ofMillis(60).toNanos());
    }

    @Test
    void aWaitGoesOnAfterAStopThatIsLongerThanItsLimit() throws InterruptedException {
        AtomicInteger steps = new AtomicInteger();

        assertThat(RunningClock.await(Duration.ofMillis(350), (time, unit) -> {
                    Thread.sleep(steps.get() == 0 ? 400 : 0);
                    return steps.incrementAndGet() == 2;
                }))
                .isTrue();
    }

    @Test
    void aWaitForWhatNeverHappensEnds() throws InterruptedException {
        assertThat(RunningClock.await(Duration.ofMillis(20), new CountDownLatch(1)::await))
                .isFalse();
    }
}
