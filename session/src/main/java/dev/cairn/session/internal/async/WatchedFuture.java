package dev.cairn.session.internal.async;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A future that notes when the application looks at its failure: by asking for the result, or by a stage that is given
 * the exception. A stage such as {@code thenAccept} only passes it on, to another of these.
 */
final class WatchedFuture<T> extends CompletableFuture<T> {
    private final AtomicBoolean seen;
    private final Predicate<Throwable> isTheFailure;

    WatchedFuture(AtomicBoolean seen, Predicate<Throwable> isTheFailure) {
        this.seen = seen;
        this.isTheFailure = isTheFailure;
    }

    /** A timeout or a cancellation of the application's own making shows it nothing. */
    private <E extends @Nullable Throwable> E show(E thrown) {
        if (thrown != null
                && (isTheFailure.test(thrown) || (thrown.getCause() != null && isTheFailure.test(thrown.getCause())))) {
            seen.set(true);
        }
        return thrown;
    }

    /** Looks on behalf of a handler, which may run later, on another thread. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void watch() {
        super.whenComplete((result, thrown) -> show(thrown));
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new WatchedFuture<>(seen, isTheFailure);
    }

    /** A commit cannot be called back. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return false;
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        try {
            return super.get();
        } catch (ExecutionException e) {
            throw show(e);
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        try {
            return super.get(timeout, unit);
        } catch (ExecutionException e) {
            throw show(e);
        }
    }

    @Override
    public T join() {
        try {
            return super.join();
        } catch (RuntimeException e) {
            throw show(e);
        }
    }

    @Override
    public T getNow(T valueIfAbsent) {
        return isDone() ? join() : valueIfAbsent;
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        watch();
        return super.whenComplete(action);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return whenCompleteAsync(action, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        watch();
        return super.whenCompleteAsync(action, executor);
    }

    @Override
    public <U> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> handler) {
        watch();
        return super.handle(handler);
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(BiFunction<? super T, Throwable, ? extends U> handler) {
        return handleAsync(handler, defaultExecutor());
    }

    @Override
    public <U> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> handler, Executor executor) {
        watch();
        return super.handleAsync(handler, executor);
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> handler) {
        watch();
        return super.exceptionally(handler);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> handler) {
        return exceptionallyAsync(handler, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> handler, Executor executor) {
        watch();
        return super.exceptionallyAsync(handler, executor);
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> handler) {
        watch();
        return super.exceptionallyCompose(handler);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> handler) {
        return exceptionallyComposeAsync(handler, defaultExecutor());
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> handler, Executor executor) {
        watch();
        return super.exceptionallyComposeAsync(handler, executor);
    }

    /** The JDK's own minimal stage would hide its handlers. */
    @Override
    public CompletionStage<T> minimalCompletionStage() {
        return copy();
    }

    @Override
    public boolean isCompletedExceptionally() {
        boolean failed = super.isCompletedExceptionally();
        if (failed) {
            watch();
        }
        return failed;
    }

    /** Overrides the method that Java 19 added. */
    @SuppressWarnings("MissingOverride")
    public Throwable exceptionNow() {
        Throwable thrown = isDone() ? handle((result, failure) -> failure).join() : null;
        if (thrown == null) {
            throw new IllegalStateException("The commit has not failed");
        }
        return thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
    }

    /** {@code orTimeout} itself would register a handler here, which shows the application nothing. */
    @Override
    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        delayedExecutor(timeout, unit).execute(() -> completeExceptionally(new TimeoutException()));
        return this;
    }

    @Override
    public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
        delayedExecutor(timeout, unit).execute(() -> complete(value));
        return this;
    }
}
