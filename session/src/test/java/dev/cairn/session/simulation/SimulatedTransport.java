package dev.cairn.session.simulation;

import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Environment;
import dev.cairn.mpi.internal.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeSet;

/**
 * Messages that each take their own time. As in MPI, control messages between two ranks keep their order, and so do bulk messages
 * with one tag. Only {@link #idle} lets another task run, since the other calls hold the endpoint's monitor.
 */
final class SimulatedTransport implements Transport {
    private record Posted(long arrival, long number, ControlMessage message) {}

    private final class Transfer implements BulkSend {
        final Host from = host;
        final int tag;
        final long arrival;

        /** Read only when it is received, so that a sender that reuses it too early is found out. */
        final ByteBuffer bytes;

        ByteBuffer into;
        long wholeAt;
        boolean done;

        Transfer(int tag, long arrival, ByteBuffer bytes) {
            this.tag = tag;
            this.arrival = arrival;
            this.bytes = bytes;
        }

        @Override
        public boolean isDone() {
            return done;
        }
    }

    private final Host host;
    private final Job job;
    private final Queue<Posted> messages = new PriorityQueue<>(Comparator.comparingLong(Posted::arrival));
    private final List<Transfer> transfers = new ArrayList<>();
    private final Map<Integer, Transfer> receiving = new HashMap<>();

    /** The times at which something arrives here or is done. */
    private final NavigableSet<Long> events = new TreeSet<>();

    private final long[] lastLetterFrom;
    private final long[] lastTransferFrom;
    private long posted;
    private long highestCollected;

    SimulatedTransport(Host host) {
        this.host = host;
        job = host.job;
        lastLetterFrom = new long[size()];
        lastTransferFrom = new long[size()];
    }

    @Override
    public int rank() {
        return host.rank;
    }

    @Override
    public int size() {
        return job.program.ranks();
    }

    @Override
    public void post(int to, byte[] message) {
        job.faults.strike(host, 1);
        if (!host.lost) {
            SimulatedTransport receiver = job.hosts.get(to).transport;
            long arrival = receiver.schedule(receiver.lastLetterFrom, rank());
            receiver.messages.add(new Posted(arrival, ++receiver.posted, new ControlMessage(rank(), message)));
            host.log("posts to", to, Arrays.hashCode(message));
        }
    }

    private long schedule(long[] lastArrivals, int from) {
        lastArrivals[from] = Math.max(lastArrivals[from] + 1, now() + job.faults.latency());
        announce(lastArrivals[from]);
        return lastArrivals[from];
    }

    private void announce(long time) {
        events.add(time);
        job.scheduler.wake(host, time);
    }

    @Override
    public ControlMessage collect() {
        if (host.lost) {
            throw new RankFailureException("This rank is lost");
        }
        if (messages.isEmpty() || messages.peek().arrival > now()) {
            return null;
        }
        Posted next = messages.remove();
        if (next.number < highestCollected && job.faults.has(Fault.REORDERED_MESSAGE)) {
            job.faults.fired(host, Fault.REORDERED_MESSAGE);
        }
        highestCollected = Math.max(highestCollected, next.number);
        return next.message;
    }

    @Override
    public boolean isFlushed() {
        return true;
    }

    @Override
    public BulkSend sendBulk(int to, int tag, ByteBuffer direct) {
        job.faults.strike(host, 3);
        job.trace.require(
                direct.isDirect() && direct.remaining() <= MAX_BULK_BYTES && tag >= 1 && tag <= MAX_TAG,
                () -> "No engine can send " + direct + " with the tag " + tag);
        SimulatedTransport receiver = job.hosts.get(to).transport;
        Transfer transfer = new Transfer(tag, receiver.schedule(receiver.lastTransferFrom, rank()), direct.slice());
        receiver.transfers.add(transfer);
        host.log("sends cells to", to, direct.remaining());
        return transfer;
    }

    @Override
    public Arrival receiveBulk(int tag, ByteBuffer direct) {
        Transfer transfer = receiving.containsKey(tag) ? receiving.get(tag) : beginReceiving(tag, direct);
        if (transfer == null || transfer.wholeAt > now() || transfer.from.lost || host.lost) {
            return null;
        }
        job.trace.require(transfer.into == direct, () -> "The buffer changed in the middle of a bulk message");
        receiving.remove(tag);
        int length = transfer.bytes.remaining();
        direct.duplicate().clear().put(transfer.bytes);
        transfer.done = true;
        transfer.from.transport.announce(now() + 1);
        job.counts.bulkMessages++;
        return new Arrival(transfer.from.rank, length);
    }

    private Transfer beginReceiving(int tag, ByteBuffer direct) {
        for (Transfer transfer : transfers) {
            if (transfer.tag == tag && transfer.arrival <= now() && !transfer.from.lost) {
                transfers.remove(transfer);
                receiving.put(tag, transfer);
                transfer.into = direct;
                if (job.random.nextInt(3) == 0) {
                    transfer.wholeAt = now() + job.faults.delay();
                    announce(transfer.wholeAt);
                }
                return transfer;
            }
        }
        return null;
    }

    @Override
    public boolean isReceiving(int tag) {
        return receiving.containsKey(tag);
    }

    int bulkMessagesUnderWay() {
        return transfers.size() + receiving.size();
    }

    @Override
    public void idle(long nanos) {
        Scheduler.Task task = Worker.currentTask();
        Long event = events.higher(task.lookedAt);
        task.awaitsMessage = true;
        job.scheduler.sleep(event == null ? nanos : Math.min(nanos, event - now()), null);
        task.awaitsMessage = false;
        task.lookedAt = now();
    }

    @Override
    public void abandon() {
        host.lose();
    }

    @Override
    public Environment environment() {
        return host;
    }

    @Override
    public boolean spins() {
        return false;
    }

    @Override
    public boolean wakesEarly() {
        return true;
    }

    private long now() {
        return job.scheduler.now();
    }
}
