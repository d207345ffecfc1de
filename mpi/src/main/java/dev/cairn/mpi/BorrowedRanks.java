package dev.cairn.mpi;

import dev.cairn.api.Communicator;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.HostName;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.mpi.internal.TaskScope;
import dev.cairn.mpi.internal.engine.Exit;
import dev.cairn.mpi.internal.engine.WireTransport;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of a communicator that the application owns. Every rank ends its use of them with {@link #run} or {@link
 * #close}. If it finalises MPI first, that call closes them, but can only print a failure. The application's
 * communicator is left as it was.
 *
 * <p>This is not {@code AutoCloseable}, because a {@code try} block would not tell it of a failure: it would wait for
 * the other ranks, and hide the error meanwhile.
 */
public final class BorrowedRanks {
    private final WireTransport transport;
    private final Endpoint endpoint;
    private final TaskScope scope;
    private final Runnable finalizeHook = this::closeAtFinalize;
    private final AtomicBoolean left = new AtomicBoolean();

    BorrowedRanks(WireTransport transport) {
        this.transport = transport;
        this.endpoint = new Endpoint(transport);
        endpoint.exchangeHosts(HostName.local());
        scope = new TaskScope(transport.rank(), transport.size());
        scope.includeThread();
        if (transport.spansProcess()) {
            scope.includeProcess();
        }
        transport.finalizeHooks.add(finalizeHook);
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
        leaveAndPassOn(failureOf(task));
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
        leaveAndPassOn(endpoint.finish(null));
    }

    /** Waits for commits in the background, while they can still send. Nothing can be thrown through the engine. */
    private void closeAtFinalize() {
        Throwable failure = endpoint.finish(null);
        if (failure != null) {
            System.err.println(RankNames.capital(RankNames.here(transport.rank()))
                    + " finalises MPI with a session open, whose last"
                    + " commitAsync() has failed. Close the session first, to have this thrown: " + failure);
        }
        leaveOrAbort(null);
    }

    /** Ends the job if ranks are stuck or lost, since finalising could then hang. */
    void leaveOrAbort(@Nullable Throwable failure) {
        if (!leave(failure)) {
            Exit.report(
                    RankNames.capital(RankNames.here(transport.rank())) + " ends the job",
                    failure == null ? Failures.ranksLost() : failure);
            transport.abort.run();
        }
    }

    /** Tells whether the engine can be finalised. */
    private boolean leave(@Nullable Throwable failure) {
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
            transport.finalizeHooks.remove(finalizeHook);
            scope.close();
            transport.abandon();
        }
    }

    private void leaveAndPassOn(@Nullable Throwable failure) {
        Failures.passOn(failure, () -> {
            if (!leave(failure)) {
                throw Failures.ranksLost();
            }
        });
    }
}
