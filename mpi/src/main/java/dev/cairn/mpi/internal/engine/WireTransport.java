package dev.cairn.mpi.internal.engine;

import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.Interrupts;
import dev.cairn.mpi.internal.RunningClock;
import dev.cairn.mpi.internal.Transport;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The transport over native MPI or MPJ Express.
 *
 * <p>Native MPI moves messages only during its calls, and may report a send as complete while it still waits for a
 * connection. So a progress thread keeps calling it until a while after the last letter has left.
 */
public final class WireTransport implements Transport {
    private static final long PROGRESS_PAUSE_NANOS = 5_000_000;
    private static final int PROGRESS_ROUNDS = 400;
    private static final long CLOSE_PAUSE_NANOS = 50_000;
    private static final long CLOSE_NANOS = 30_000_000_000L;

    private record Unloading(ByteBuffer into, Arrival arrival, Wire.Request request) {}

    private final Wire wire;
    private final FinalizeHooks finalizeHooks;
    private final Runnable abort;
    private final Letters letters;
    private final Map<Integer, Unloading> unloadingByTag = new HashMap<>();

    /** Keeps buffers alive while the library may read them, even if the caller drops its shipment. */
    private final Set<Wire.Request> pendingSends = new HashSet<>();

    /** The progress thread runs while this is positive. */
    private int progressRoundsLeft;

    private @Nullable RankFailureException ended;

    WireTransport(Wire wire, FinalizeHooks finalizeHooks, Runnable abort) {
        this.wire = wire;
        this.finalizeHooks = finalizeHooks;
        this.abort = abort;
        this.letters = new Letters(wire);
    }

    @Override
    public int rank() {
        return wire.traits().rank();
    }

    @Override
    public int size() {
        return wire.traits().size();
    }

    @Override
    public synchronized void post(int to, byte[] letter) {
        checkOpen();
        letters.post(to, letter);
        if (wire.traits().progress() == Wire.Progress.ANY_THREAD) {
            if (progressRoundsLeft == 0) {
                Environment.REAL.start("cairn-progress", true, this::makeProgress);
            }
            progressRoundsLeft = PROGRESS_ROUNDS;
        }
    }

    @Override
    public synchronized @Nullable Letter collect() {
        checkOpen();
        return letters.collect();
    }

    @Override
    public synchronized boolean isFlushed() {
        checkOpen();
        return letters.retireSent() || wire.traits().progress() == Wire.Progress.AUTOMATIC;
    }

    @Override
    public synchronized Shipment ship(int to, int tag, ByteBuffer direct) {
        checkOpen();
        Wire.Request send = wire.send(to, tag, direct, true);
        pendingSends.add(send);
        return () -> isDone(send);
    }

    private synchronized boolean isDone(Wire.Request send) {
        if (!pendingSends.contains(send)) {
            return true;
        }
        checkOpen();
        return send.test() && pendingSends.remove(send);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Buffers are equal by their contents.
    public synchronized @Nullable Arrival unload(int tag, ByteBuffer direct) {
        checkOpen();
        Unloading unloading = unloadingByTag.get(tag);
        if (unloading == null) {
            Arrival next = wire.probe(tag);
            if (next == null) {
                return null;
            }
            unloading = new Unloading(direct, next, wire.receive(next.from(), tag, next.roomIn(direct)));
            unloadingByTag.put(tag, unloading);
        } else if (unloading.into() != direct) {
            throw new IllegalStateException("A message with tag " + tag + " is on its way into another buffer");
        }
        if (!unloading.request().test()) {
            return null;
        }
        unloadingByTag.remove(tag);
        return unloading.arrival();
    }

    @Override
    public synchronized boolean isUnloading(int tag) {
        return unloadingByTag.containsKey(tag);
    }

    @Override
    public boolean allowsThreads() {
        return wire.traits().progress() != Wire.Progress.ONE_THREAD;
    }

    public FinalizeHooks finalizeHooks() {
        return finalizeHooks;
    }

    /** Ends this process with a non-zero exit and, where the engine can, all other ranks. Waits for nobody. */
    public void abort() {
        abort.run();
    }

    /** Whether every thread of this process belongs to this rank. */
    public boolean spansProcess() {
        return wire.traits().spansProcess();
    }

    @Override
    public void idle(long nanos) {
        LockSupport.parkNanos(nanos);
    }

    /** Makes no further call to the library, from any thread. Local. */
    @Override
    public synchronized void abandon() {
        ended = new RankFailureException(
                "These ranks have ended. Use a communicator only inside its task, and before MPI is finalised.");
    }

    /**
     * Drops unread letters and frees the private communicator, once all ranks have left. Collective.
     *
     * @throws RankFailureException if another rank does not do the same within half a minute
     */
    public synchronized void close() {
        checkOpen();
        RunningClock clock = new RunningClock(environment());
        try {
            Wire.Request drain = wire.drain();
            boolean drained = false;
            while (!(letters.discard() && drained && isFlushed())) {
                if (clock.step(CLOSE_PAUSE_NANOS) > CLOSE_NANOS) {
                    throw new RankFailureException("Not all ranks came to close the communicator. Abort the job.");
                }
                drained = drained || drain.test();
                Interrupts.deferDuring(() -> idle(CLOSE_PAUSE_NANOS));
            }
            wire.free();
        } finally {
            abandon();
        }
    }

    private void checkOpen() {
        if (ended != null) {
            throw new RankFailureException(String.valueOf(ended.getMessage()), ended);
        }
    }

    private void makeProgress() {
        do {
            LockSupport.parkNanos(PROGRESS_PAUSE_NANOS);
        } while (progressRound());
    }

    private synchronized boolean progressRound() {
        if (ended == null) {
            try {
                wire.probe(Letters.TAG);
                progressRoundsLeft = letters.retireSent() ? progressRoundsLeft - 1 : PROGRESS_ROUNDS;
            } catch (RankFailureException e) {
                ended = e;
            }
        }
        return ended == null && progressRoundsLeft > 0;
    }
}
