package dev.cairn.mpi.internal.engine;

import dev.cairn.api.RankFailureException;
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
 * connection. So a courier thread keeps calling it until a while after the last letter has left.
 */
public final class WireTransport implements Transport {
    private static final long COURIER_PAUSE_NANOS = 5_000_000;
    private static final int COURIER_ROUNDS = 400;
    private static final long CLOSE_PAUSE_NANOS = 50_000;
    private static final long CLOSE_NANOS = 30_000_000_000L;

    private record Unloading(ByteBuffer into, Arrival arrival, Wire.Request request) {}

    private final Wire wire;
    private final Library library;
    private final Letters letters;
    private final Map<Integer, Unloading> unloadingByTag = new HashMap<>();

    /** Keeps buffers alive while the library may read them, even if the caller drops its shipment. */
    private final Set<Cargo> shipping = new HashSet<>();

    private boolean courierRuns;
    private int courierRoundsLeft;
    private @Nullable RankFailureException ended;

    WireTransport(Wire wire, Library library) {
        this.library = library;
        this.wire = wire;
        this.letters = new Letters(wire);
    }

    @Override
    public int rank() {
        return wire.rank();
    }

    @Override
    public int size() {
        return wire.size();
    }

    @Override
    public synchronized void post(int to, byte[] letter) {
        checkOpen();
        letters.post(to, letter);
        courierRoundsLeft = COURIER_ROUNDS;
        if (!courierRuns && wire.progress() == Wire.Progress.ANY_THREAD) {
            Thread courier = new Thread(this::carry, "cairn-courier");
            courier.setDaemon(true);
            courier.start();
            courierRuns = true;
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
        return letters.retireSent() || wire.progress() == Wire.Progress.AUTOMATIC;
    }

    @Override
    public synchronized Shipment ship(int to, int tag, ByteBuffer direct) {
        checkOpen();
        Cargo cargo = new Cargo(wire.send(to, tag, direct, true));
        shipping.add(cargo);
        return cargo;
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
            unloading = new Unloading(direct, next, wire.receive(next.from(), tag, Bulk.room(direct, next)));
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
        return wire.progress() != Wire.Progress.ONE_THREAD;
    }

    public Library library() {
        return library;
    }

    /** Whether every thread of this process belongs to this rank. */
    public boolean spansProcess() {
        return wire.spansProcess();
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

    private void carry() {
        do {
            LockSupport.parkNanos(COURIER_PAUSE_NANOS);
        } while (courierRound());
    }

    private synchronized boolean courierRound() {
        if (ended == null) {
            try {
                wire.probe(Letters.TAG);
                courierRoundsLeft = letters.retireSent() ? courierRoundsLeft - 1 : COURIER_ROUNDS;
            } catch (RankFailureException e) {
                ended = e;
            }
        }
        courierRuns = ended == null && courierRoundsLeft > 0;
        return courierRuns;
    }

    private final class Cargo implements Shipment {
        private final Wire.Request request;
        private boolean done;

        Cargo(Wire.Request request) {
            this.request = request;
        }

        @Override
        public boolean isDone() {
            synchronized (WireTransport.this) {
                if (!done) {
                    checkOpen();
                    done = request.test() && shipping.remove(this);
                }
                return done;
            }
        }
    }
}
