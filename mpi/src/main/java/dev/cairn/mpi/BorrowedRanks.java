package dev.cairn.mpi;

import dev.cairn.api.Communicator;
import dev.cairn.api.RankFailureException;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.mpi.internal.TaskScope;
import dev.cairn.mpi.internal.engine.WireTransport;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of a communicator that the application owns. Every rank ends its use of them with {@link #run} or {@link
 * #close}, before it finalises MPI. The application's communicator is left as it was.
 *
 * <p>This is not {@code AutoCloseable}, because a {@code try} block would not tell it of a failure: it would wait for
 * the other ranks, and hide the error meanwhile.
 */
public final class BorrowedRanks {
    private final WireTransport transport;
    private final Endpoint endpoint;
    private final TaskScope scope;
    private final AtomicBoolean left = new AtomicBoolean();

    BorrowedRanks(WireTransport transport) {
        this.transport = transport;
        this.endpoint = new Endpoint(transport);
        scope = new TaskScope(transport.rank(), transport.size());
        scope.includeThread();
        if (transport.spansProcess()) {
            scope.includeProcess();
        }
    }

    /** The ranks, numbered as in the application's communicator. Local. */
    public Communicator world() {
        return endpoint.world();
    }

    /**
     * Runs the task, closes, and passes on a failure as {@link Ranks} does. After a failure it waits only a few seconds
     * for the other ranks. Collective.
     */
    public void run(RankTask task) {
        if (left.get()) {
            throw new IllegalStateException("These ranks are closed. Wrap the communicator again.");
        }
        Throwable failure = failureOf(task);
        Failures.passOn(failure, () -> leaveOrThrow(failure));
    }

    @Nullable
    Throwable failureOf(RankTask task) {
        scope.includeThread();
        return endpoint.finish(Failures.of(task, world()));
    }

    /**
     * Waits until all ranks have finished, and frees Cairn's duplicate. A second call does nothing. Collective.
     *
     * @throws RankFailureException if ranks are stuck or lost; then abort the job, for finalising could hang
     */
    public void close() {
        Throwable failure = endpoint.finish(null);
        Failures.passOn(failure, () -> leaveOrThrow(failure));
    }

    /** Tells whether the engine can be finalised. */
    boolean leave(@Nullable Throwable failure) {
        if (left.getAndSet(true)) {
            return true;
        }
        try {
            boolean allLeft = endpoint.leave(failure);
            if (allLeft) {
                transport.close();
            }
            return allLeft;
        } catch (RankFailureException lost) {
            return false;
        } finally {
            scope.close();
            transport.abandon();
        }
    }

    private void leaveOrThrow(@Nullable Throwable failure) {
        if (!leave(failure)) {
            throw Failures.ranksLost();
        }
    }
}
