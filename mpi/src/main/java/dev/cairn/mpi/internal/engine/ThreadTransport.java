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
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Ranks that are threads of one JVM. Each has one inbox, so nothing is kept for a pair of ranks. */
public final class ThreadTransport implements Transport {
    private record Send(int from, ByteBuffer bytes, AtomicBoolean done) {}

    private final int rank;
    private final ThreadTransport[] ranks;
    private final WakeSignal wakeSignal = new WakeSignal();
    private final Queue<ControlMessage> messages = new ConcurrentLinkedQueue<>();
    private final Map<Integer, Queue<Send>> sendsByTag = new HashMap<>();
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
    public void post(int to, byte[] message) {
        ranks[to].messages.add(new ControlMessage(rank, message));
        ranks[to].wakeSignal.signal();
    }

    @Override
    public @Nullable ControlMessage collect() {
        if (abandoned) {
            throw new RankFailureException("Ranks.threads has given up on these ranks. See the failure that it threw");
        }
        return messages.poll();
    }

    @Override
    public boolean isFlushed() {
        return true;
    }

    @Override
    public BulkSend sendBulk(int to, int tag, ByteBuffer direct) {
        Send send = new Send(rank, direct.slice(), new AtomicBoolean());
        ranks[to].put(tag, send);
        ranks[to].wakeSignal.signal();
        return send.done()::get;
    }

    @Override
    public @Nullable Arrival receiveBulk(int tag, ByteBuffer direct) {
        Send send = take(tag);
        if (send == null) {
            return null;
        }
        Arrival arrival = new Arrival(send.from(), send.bytes().remaining());
        arrival.roomIn(direct).put(send.bytes());
        send.done().set(true);
        ranks[send.from()].wakeSignal.signal();
        return arrival;
    }

    @Override
    public void idle(long nanos) {
        wakeSignal.await(nanos);
    }

    @Override
    public boolean wakesEarly() {
        return true;
    }

    @Override
    public void abandon() {
        abandoned = true;
        wakeSignal.signal();
    }

    private synchronized void put(int tag, Send send) {
        sendsByTag.computeIfAbsent(tag, unused -> new ArrayDeque<>()).add(send);
    }

    private synchronized @Nullable Send take(int tag) {
        Queue<Send> waiting = sendsByTag.get(tag);
        if (waiting == null) {
            return null;
        }
        if (waiting.size() == 1) {
            sendsByTag.remove(tag);
        }
        return waiting.poll();
    }
}
