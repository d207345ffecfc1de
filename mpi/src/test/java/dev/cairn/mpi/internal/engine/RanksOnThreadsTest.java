package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.CairnException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.TransactionException;
import dev.cairn.mpi.Ranks;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class RanksOnThreadsTest {
    @Test
    void aThousandRanksRun() {
        AtomicLong sum = new AtomicLong();
        Ranks.threads(1024, world -> {
            world.send((world.rank() + 1) % 1024, 0, new long[] {world.rank()});
            sum.addAndGet(world.receiveLongs((world.rank() + 1023) % 1024, 0)[0]);
            world.barrier();
        });

        assertThat(sum).hasValue(1023 * 1024 / 2);
    }

    @Test
    void theRootCauseIsThrownWithAFewOthers() {
        Error cause = new StackOverflowError();
        Throwable thrown = catchThrowable(() -> Ranks.threads(16, world -> {
            if (world.rank() == 5) {
                throw cause;
            }
            world.barrier();
        }));

        assertThat(thrown).isSameAs(cause);
        assertThat(thrown.getSuppressed()).hasSize(3).hasOnlyElementsOfType(RankFailureException.class);
    }

    @Test
    void aCheckedFailureIsWrappedAndPreferredToAnEarlierConsequence() {
        IOException cause = new IOException("no input deck");

        assertThatThrownBy(() -> Ranks.threads(2, world -> {
                    if (world.rank() == 0) {
                        throw new TransactionException("rank 1 has closed its session");
                    }
                    catchThrowable(world::barrier);
                    throw cause;
                }))
                .isExactlyInstanceOf(CairnException.class)
                .cause()
                .isSameAs(cause);
    }

    @Test
    void stuckRanksAreInterruptedOrLeftBehind() throws InterruptedException {
        RuntimeException cause = new TransactionException("begin() twice");
        Semaphore deaf = new Semaphore(0);
        CountDownLatch interrupted = new CountDownLatch(2);
        Throwable thrown = catchThrowable(() -> Ranks.threads(4, world -> {
            if (world.rank() == 0) {
                throw cause;
            } else if (world.rank() == 1) {
                deaf.acquireUninterruptibly();
            } else if (world.rank() == 2) {
                assertThatThrownBy(() -> world.receiveLongs(1, 0)).hasMessageContaining("given up");
                interrupted.countDown();
            } else {
                try {
                    Thread.sleep(Long.MAX_VALUE);
                } finally {
                    interrupted.countDown();
                }
            }
        }));
        deaf.release();
        interrupted.await();

        assertThat(thrown).isSameAs(cause);
        assertThat(thrown.getSuppressed()[0]).hasMessageContaining("still running");
    }

    @Test
    void anInterruptOfTheCallerReachesTheRanksWhichCanStillTalk() {
        Thread caller = Thread.currentThread();
        AtomicLong finished = new AtomicLong();
        Throwable thrown = catchThrowable(() -> Ranks.threads(2, world -> {
            world.barrier();
            if (world.rank() == 0) {
                caller.interrupt();
            }
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            world.barrier();
            finished.incrementAndGet();
        }));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).hasMessageContaining("Interrupted").hasNoSuppressedExceptions();
        assertThat(finished).hasValue(2);
    }

    @Test
    void noRanksIsRefused() {
        assertThatThrownBy(() -> Ranks.threads(0, world -> {})).hasMessageContaining("at least 1");
    }

    @Test
    void onlyTheArgumentsOfAnMpjLauncherAreDropped() {
        assertThat(Ranks.arguments(new String[] {"0", "4", "smpdev", "x"})).containsExactly("x");
        assertThat(Ranks.arguments(new String[] {"0", "4", "steps"})).containsExactly("0", "4", "steps");
    }
}
