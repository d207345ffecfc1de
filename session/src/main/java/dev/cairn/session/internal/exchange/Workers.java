package dev.cairn.session.internal.exchange;

import dev.cairn.api.CairnException;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Environment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one call on several threads, of which the caller's is one. Helpers start only once tasks have to wait. They
 * never use the channel or the meter, but hand such work to the caller.
 */
public final class Workers implements AutoCloseable {
    private static final ThreadLocal<Workers.Helper> HELPER = new ThreadLocal<>();

    private static final long MAX_HELD_BYTES = 3 << 20;

    private record Task(Runnable work, CompletableFuture<Boolean> done) {
        Task(Runnable work) {
            this(work, new CompletableFuture<>());
        }

        void run() {
            work.run();
            done.complete(true);
        }
    }

    private record Held(CompletableFuture<Boolean> done, long bytes) {}

    private final Environment environment;
    private final Deque<Task> tasks = new ArrayDeque<>();
    private final Deque<Task> forCaller = new ArrayDeque<>();
    private final List<Helper> helpers = new ArrayList<>();
    private int threads;
    private CompletableFuture<Boolean> newsForHelpers = new CompletableFuture<>();
    private CompletableFuture<Boolean> newsForCaller = new CompletableFuture<>();
    private @Nullable Throwable failure;
    private boolean closed;

    public Workers(Environment environment, int threads) {
        this.environment = environment;
        this.threads = threads;
    }

    /** Does a step on the thread of the call: at once if this is that thread, and otherwise soon. */
    @SuppressWarnings("FutureReturnValueIgnored") // A step throws on the thread of the call.
    public static void onCaller(Runnable step) {
        Helper helper = HELPER.get();
        if (helper == null) {
            step.run();
        } else {
            helper.post(step);
        }
    }

    /** Whether helpers may touch these cells. Only a try from another thread tells that of a buffer from a confined arena. */
    public static boolean canReach(List<Cells> doubtful, Environment environment) {
        if (doubtful.isEmpty()) {
            return true;
        }
        try {
            CompletableFuture<?> trial = CompletableFuture.runAsync(
                    () -> doubtful.forEach(cells -> cells.bits(0)),
                    task -> environment.start("cairn-worker", true, task));
            environment.await(trial, Long.MAX_VALUE);
            return !trial.isCompletedExceptionally();
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    /** The same for a step that holds so many bytes until it has run. A helper waits while its earlier ones hold too many. */
    public void handOver(Runnable step, long bytes) {
        Helper helper = HELPER.get();
        if (helper == null) {
            serveHelpers();
            step.run();
        } else {
            helper.handOver(step, bytes);
        }
    }

    /** Tasks begin in this order. The result is for {@link #await}. */
    public CompletableFuture<Boolean> submit(Runnable work) {
        Task task = new Task(work);
        boolean needsHelp;
        synchronized (this) {
            tasks.add(task);
            needsHelp = tasks.size() > 1 && helpers.size() + 1 < threads;
            newsForHelpers.complete(true);
        }
        if (needsHelp) {
            startHelper();
        }
        return task.done();
    }

    private void startHelper() {
        Helper helper = new Helper();
        helpers.add(helper);
        try {
            environment.start("cairn-worker", true, helper);
        } catch (OutOfMemoryError e) {
            helpers.remove(helper);
            // The threads that there are do all the work.
            threads = helpers.size() + 1;
        }
    }

    /** Works on tasks until this one is done, and throws what any has thrown. It runs {@code idle} after each such pause. */
    public void await(CompletableFuture<Boolean> task, long pauseNanos, Runnable idle) {
        while (true) {
            CompletableFuture<Boolean> news = expectNews();
            boolean done = task.isDone();
            serveHelpers();
            if (done) {
                return;
            }
            Task next = take(tasks);
            if (next != null) {
                next.run();
            } else if (!environment.await(news, pauseNanos)) {
                idle.run();
            }
        }
    }

    private synchronized CompletableFuture<Boolean> expectNews() {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
        if (failure != null) {
            throw new CairnException("An I/O layer threw " + failure + ". Let it throw an IOException", failure);
        }
        if (newsForCaller.isDone()) {
            newsForCaller = new CompletableFuture<>();
        }
        return newsForCaller;
    }

    /** On the thread of the call: does the steps that helpers have handed over. */
    public void serveHelpers() {
        for (Task step = take(forCaller); step != null; step = take(forCaller)) {
            try {
                step.work().run();
            } finally {
                step.done().complete(true);
            }
        }
    }

    private synchronized @Nullable Task take(Deque<Task> queue) {
        return queue.poll();
    }

    /** Drops the tasks that have not begun and waits for the others, so that their buffers can be reused or freed. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            tasks.clear();
            forCaller.forEach(step -> step.done().complete(true));
            newsForHelpers.complete(true);
        }
        for (Helper helper : helpers) {
            environment.await(helper.ended, Long.MAX_VALUE);
        }
    }

    private final class Helper implements Runnable {
        final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        private final Deque<Held> handedOver = new ArrayDeque<>();
        private long heldBytes;

        @Override
        public void run() {
            HELPER.set(this);
            try {
                for (Task task = next(); task != null; task = next()) {
                    task.run();
                }
            } catch (Throwable e) {
                // A layer in Kotlin or Scala may throw a checked exception.
                fail(e);
            } finally {
                HELPER.remove();
                ended.complete(true);
            }
        }

        /** Null once there will be no more. */
        private @Nullable Task next() {
            while (true) {
                CompletableFuture<Boolean> news;
                synchronized (Workers.this) {
                    newsForCaller.complete(true);
                    if (closed || !tasks.isEmpty()) {
                        return tasks.poll();
                    }
                    if (newsForHelpers.isDone()) {
                        newsForHelpers = new CompletableFuture<>();
                    }
                    news = newsForHelpers;
                }
                environment.await(news, Long.MAX_VALUE);
            }
        }

        private void fail(Throwable thrown) {
            synchronized (Workers.this) {
                failure = Objects.requireNonNullElse(failure, thrown);
                newsForCaller.complete(true);
            }
        }

        void handOver(Runnable step, long bytes) {
            handedOver.add(new Held(post(step), bytes));
            heldBytes += bytes;
            while (!handedOver.isEmpty()
                    && (heldBytes > MAX_HELD_BYTES
                            || handedOver.element().done().isDone())) {
                environment.await(handedOver.element().done(), Long.MAX_VALUE);
                heldBytes -= handedOver.remove().bytes();
            }
        }

        CompletableFuture<Boolean> post(Runnable work) {
            Task step = new Task(work);
            synchronized (Workers.this) {
                if (closed) {
                    step.done().complete(true);
                } else {
                    forCaller.add(step);
                    newsForCaller.complete(true);
                }
            }
            return step.done();
        }
    }
}
