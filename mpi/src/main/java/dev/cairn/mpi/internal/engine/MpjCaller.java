package dev.cairn.mpi.internal.engine;

import dev.cairn.api.internal.Interrupts;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps interrupts away from MPJ Express. On the devices with sockets, an interrupt in the middle of a call closes a
 * socket or skips a lock, so there the calls are made by a thread that the application does not know.
 */
final class MpjCaller {
    private static final long IDLE_SECONDS = 1;

    interface Call<T extends @Nullable Object> {
        T make() throws Throwable;
    }

    private final Executor executor;

    MpjCaller(boolean usesSockets) {
        executor = usesSockets ? ownThread() : call -> Interrupts.deferDuring(call);
    }

    private static Executor ownThread() {
        return new ThreadPoolExecutor(0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
            Thread thread = new Thread(work, "cairn-mpj");
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Throws what the call throws as the cause of a {@link CompletionException}. */
    <T extends @Nullable Object> T call(Call<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        executor.execute(() -> {
            try {
                result.complete(call.make());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
        return result.join();
    }
}
