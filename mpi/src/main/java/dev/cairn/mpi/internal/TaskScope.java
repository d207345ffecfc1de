package dev.cairn.mpi.internal;

import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;

/** The threads for which, and the time during which, a task is {@link #current}. */
public final class TaskScope {
    /** Innermost first. A list is never changed, because threads share the one that they inherit. */
    private static final ThreadLocal<List<TaskScope>> OF_THREAD = new InheritableThreadLocal<>() {
        @Override
        protected List<TaskScope> initialValue() {
            return List.of();
        }
    };

    private static final Deque<TaskScope> OF_PROCESS = new ConcurrentLinkedDeque<>();

    private final RunningTask task;
    private volatile boolean open = true;

    public TaskScope(int rank, int size) {
        task = new RunningTask(rank, size);
    }

    /** The place of the calling code in a job that Cairn has started or borrowed. */
    public record RunningTask(int rank, int size) {}

    /** The innermost task of this thread, of a thread that started it, or of a process that is one rank. */
    public static Optional<RunningTask> current() {
        return Stream.concat(OF_THREAD.get().stream(), OF_PROCESS.stream())
                .filter(scope -> scope.open)
                .findFirst()
                .map(scope -> scope.task);
    }

    /** Takes in the calling thread, and those that it starts from now on. */
    public void includeThread() {
        Stream<TaskScope> outer = OF_THREAD.get().stream().filter(scope -> scope.open && !scope.equals(this));
        OF_THREAD.set(Stream.concat(Stream.of(this), outer).toList());
    }

    public void includeProcess() {
        OF_PROCESS.push(this);
    }

    /** Ends the scope on all its threads, also on pooled ones that outlive the task. */
    public void close() {
        open = false;
        OF_PROCESS.remove(this);
    }
}
