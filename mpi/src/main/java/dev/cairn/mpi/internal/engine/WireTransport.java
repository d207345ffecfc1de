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
 * connection. So a progress thread keeps calling it until a while after the last control message has left.
 */
public final class WireTransport implements Transport {
    private static final long PROGRESS_PAUSE_NANOS = 5_000_000;
    private static final int PROGRESS_ROUNDS = 400;
    private static final long CLOSE_PAUSE_NANOS = 50_000;
    private static final long CLOSE_NANOS = 30_000_000_000L;

    private record Receiving(ByteBuffer into, Arrival arrival, Wire.Request request) {}

    private final Wire wire;
    public final FinalizeHooks finalizeHooks;

    /** Ends this process with a non-zero exit and, where the engine can, all other ranks. Waits for nobody. */
    public final Runnable abort;

    private final ControlMessages messages;
    private final Map<Integer, Receiving> receivingByTag = new HashMap<>();

    /** Keeps buffers alive while the library may read them, even if the caller drops its transfer. */
    private final Set<Wire.Request> pendingSends = new HashSet<>();

    /** The progress thread runs while this is positive. */
    private int progressRoundsLeft;

    private @Nullable RankFailureException ended;

    WireTransport(Wire wire, FinalizeHooks finalizeHooks, Runnable abort) {
        this.wire = wire;
        this.finalizeHooks = finalizeHooks;
        this.abort = abort;
        this.messages = new ControlMessages(wire);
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
    public synchronized void post(int to, byte[] message) {
        checkOpen();
        messages.post(to, message);
        if (wire.traits().progress() == Wire.Progress.ANY_THREAD) {
            if (progressRoundsLeft == 0) {
                Environment.REAL.start("cairn-progress", true, this::makeProgress);
            }
            progressRoundsLeft = PROGRESS_ROUNDS;
        }
    }

    @Override
    public synchronized @Nullable ControlMessage collect() {
        checkOpen();
        return messages.collect();
    }

    @Override
    public synchronized boolean isFlushed() {
        checkOpen();
        return messages.retireSent() || wire.traits().progress() == Wire.Progress.AUTOMATIC;
    }

    @Override
    public synchronized BulkSend sendBulk(int to, int tag, ByteBuffer direct) {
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
    public synchronized @Nullable Arrival receiveBulk(int tag, ByteBuffer direct) {
        checkOpen();
        Receiving receiving = receivingByTag.get(tag);
        if (receiving == null) {
            Arrival next = wire.probe(tag);
            if (next == null) {
                return null;
            }
            receiving = new Receiving(direct, next, wire.receive(next.from(), tag, next.roomIn(direct)));
            receivingByTag.put(tag, receiving);
        } else if (receiving.into() != direct) {
            throw new IllegalStateException("A message with tag " + tag + " is on its way into another buffer");
        }
        if (!receiving.request().test()) {
            return null;
        }
        receivingByTag.remove(tag);
        return receiving.arrival();
    }

    @Override
    public synchronized boolean isReceiving(int tag) {
        return receivingByTag.containsKey(tag);
    }

    @Override
    public boolean allowsThreads() {
        return wire.traits().progress() != Wire.Progress.ONE_THREAD;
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
     * Drops unread control messages and frees the private communicator, once all ranks have left. Collective.
     *
     * @throws RankFailureException if another rank does not do the same within half a minute
     */
    public synchronized void close() {
        checkOpen();
        RunningClock clock = new RunningClock(environment());
        try {
            Wire.Request drain = wire.drain();
            boolean drained = false;
            while (!(messages.discard() && drained && isFlushed())) {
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
                wire.probe(ControlMessages.TAG);
                progressRoundsLeft = messages.retireSent() ? progressRoundsLeft - 1 : PROGRESS_ROUNDS;
            } catch (RankFailureException e) {
                ended = e;
            }
        }
        return ended == null && progressRoundsLeft > 0;
    }
}
