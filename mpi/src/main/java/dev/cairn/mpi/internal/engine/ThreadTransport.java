package dev.cairn.mpi.internal.engine;

import dev.cairn.api.RankFailureException;
import dev.cairn.mpi.internal.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Ranks that are threads of one JVM. Each has one inbox, so nothing is kept for a pair of ranks. */
public final class ThreadTransport implements Transport {
    private final int rank;
    private final ThreadTransport[] ranks;
    private final Doorbell doorbell = new Doorbell();
    private final Queue<Letter> letters = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Queue<Cargo>> cargoByTag = new HashMap<>();
    private volatile boolean abandoned;

    private ThreadTransport(int rank, ThreadTransport[] ranks) {
        this.rank = rank;
        this.ranks = ranks;
    }

    /** The transports of a new communicator, in rank order. */
    public static List<Transport> create(int ranks) {
        if (ranks < 1) {
            throw new IllegalArgumentException("The number of ranks must be at least 1, not " + ranks);
        }
        ThreadTransport[] all = new ThreadTransport[ranks];
        Arrays.setAll(all, rank -> new ThreadTransport(rank, all));
        return List.<Transport>of(all);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return ranks.length;
    }

    @Override
    public void post(int to, byte[] letter) {
        ranks[to].letters.add(new Letter(rank, letter));
        ranks[to].doorbell.ring();
    }

    @Override
    public @Nullable Letter collect() {
        if (abandoned) {
            throw new RankFailureException("Ranks.threads has given up on these ranks. See the failure that it threw");
        }
        return letters.poll();
    }

    @Override
    public boolean isFlushed() {
        return true;
    }

    @Override
    public Shipment ship(int to, int tag, ByteBuffer direct) {
        Cargo cargo = new Cargo(rank, direct.slice());
        ranks[to].put(tag, cargo);
        ranks[to].doorbell.ring();
        return cargo;
    }

    @Override
    public @Nullable Arrival unload(int tag, ByteBuffer direct) {
        Cargo cargo = take(tag);
        if (cargo == null) {
            return null;
        }
        Arrival arrival = new Arrival(cargo.from, cargo.bytes.remaining());
        Bulk.room(direct, arrival).put(cargo.bytes);
        cargo.done = true;
        ranks[cargo.from].doorbell.ring();
        return arrival;
    }

    @Override
    public void idle(long nanos) {
        doorbell.await(nanos);
    }

    @Override
    public boolean wakesEarly() {
        return true;
    }

    @Override
    public void abandon() {
        abandoned = true;
        doorbell.ring();
    }

    private synchronized void put(int tag, Cargo cargo) {
        cargoByTag.computeIfAbsent(tag, unused -> new ArrayDeque<>()).add(cargo);
    }

    private synchronized @Nullable Cargo take(int tag) {
        Queue<Cargo> waiting = cargoByTag.get(tag);
        if (waiting == null) {
            return null;
        }
        if (waiting.size() == 1) {
            cargoByTag.remove(tag);
        }
        return waiting.poll();
    }

    private static final class Cargo implements Shipment {
        final int from;
        final ByteBuffer bytes;
        volatile boolean done;

        Cargo(int from, ByteBuffer bytes) {
            this.from = from;
            this.bytes = bytes;
        }

        @Override
        public boolean isDone() {
            return done;
        }
    }
}
