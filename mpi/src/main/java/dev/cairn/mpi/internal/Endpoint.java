package dev.cairn.mpi.internal;

import dev.cairn.api.Communicator;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.HostName;
import dev.cairn.api.internal.Message;
import dev.cairn.mpi.internal.engine.ThreadTransport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a transport. It sorts control messages to the channels that share it, so that communicators and sessions
 * need nothing from the engine, and no blocking call, to be created. Thread-safe.
 */
public final class Endpoint {
    /** Context, epoch, topic and the sender's rank in its group. */
    private static final int HEADER_BYTES = Context.BYTES + 16;

    /** The context of the control messages about ranks that end. */
    private static final Context OWN = new Context(-1, 0);

    private static final Context HOSTS = new Context(-1, 1);
    private static final long WORLD = 0;
    private static final int ENDED = 0;
    private static final int LEAVING = 1;
    private static final int ALL_LEFT = 2;
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Guarded by this endpoint's lock, except for {@link Transport#idle}. */
    final Transport transport;

    private final Communicator world;
    private final Map<Context, Mailbox> mailboxes = new HashMap<>();
    private final Map<Context, Runnable> lastDuties = new LinkedHashMap<>();
    private final Set<Context> closedContexts = new HashSet<>();
    private final Map<Integer, String> ended = new HashMap<>();
    /** The ranks that have ever asked after this one, and must hear when it ends. */
    private final BitSet enquirers = new BitSet();

    /** The ranks that a failed call did not wait for, and that have sent nothing since. */
    private final BitSet overdue = new BitSet();

    private long overdueNanos;
    private final BitSet leaving = new BitSet();
    final BulkTags bulkTags = new BulkTags();
    /** Guarded by this endpoint's lock. */
    final AbandonedMessages abandoned = new AbandonedMessages();

    private volatile IntFunction<String> hosts = rank -> HostName.local();
    /** The ranks that run on the same processors as this one. */
    private volatile int sharers;

    private volatile boolean oneHost = true;

    private long groupsProposed;
    private boolean saidLeaving;
    private boolean allLeft;
    private boolean failureSeen;
    private boolean brokenChannel;
    private volatile boolean bulkAbandoned;

    public Endpoint(Transport transport) {
        this.transport = transport;
        sharers = transport.size();
        world = new GroupCommunicator(this, new Group(transport.rank(), transport.size(), rank -> rank), WORLD);
    }

    /** A communicator of one rank. */
    public static Communicator solo() {
        return new Endpoint(ThreadTransport.create(1).get(0)).world();
    }

    public Communicator world() {
        return world;
    }

    /** Collective. Ranks that may be on several hosts learn them now, as a lost rank cannot be asked. */
    public void exchangeHosts(String own) {
        hosts = rank -> rank == transport.rank() ? own : "a host that is not yet known";
        Group all = new Group(transport.rank(), transport.size(), rank -> rank);
        Channel channel = new Channel(this, all, HOSTS, GroupCommunicator.DEFAULT_TIMEOUT, warning -> {});
        channel.advance("the start of the ranks");
        Collectives collectives = new Collectives(channel);
        List<ByteBuffer> gathered = collectives.gather(new Encoder().text(own).text(own + " " + allowedProcessors()));
        Decoder table = collectives.broadcast(() -> tabulate(gathered));
        channel.flush();
        channel.close();
        List<String> names = table.list(Decoder::text);
        long[] places = table.numbers();
        hosts = rank -> names.get((int) places[rank]);
        oneHost = names.size() == 1;
        sharers = (int) table.numbers()[transport.rank()];
    }

    /** A launcher may have bound each rank to processors of its own. Only Linux tells which. */
    private static String allowedProcessors() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.startsWith("Cpus_allowed:"))
                    .findFirst()
                    .orElse("");
        } catch (IOException e) {
            return "";
        }
    }

    boolean isOnOneHost() {
        return oneHost;
    }

    int processors() {
        return Math.max(1, Transport.CORES / sharers);
    }

    /** Each name travels, and is kept, once. */
    private static Encoder tabulate(List<ByteBuffer> all) {
        Map<String, Integer> names = new LinkedHashMap<>();
        Map<String, Integer> sharers = new HashMap<>();
        long[] places = new long[all.size()];
        String[] processors = new String[all.size()];
        for (int rank = 0; rank < places.length; rank++) {
            Decoder in = new Decoder(all.get(rank));
            places[rank] = names.computeIfAbsent(in.text(), key -> names.size());
            processors[rank] = in.text();
            sharers.merge(processors[rank], 1, Integer::sum);
        }
        return new Encoder()
                .list(names.keySet(), Encoder::text)
                .numbers(places)
                .numbers(Stream.of(processors)
                        .mapToLong(each -> sharers.getOrDefault(each, 1))
                        .toArray());
    }

    String hostOf(int worldRank) {
        return hosts.apply(worldRank);
    }

    /** A number for a new group, which no rank has proposed before or will again. */
    synchronized long proposeGroup() {
        return Math.addExact(Math.multiplyExact(++groupsProposed, transport.size()), transport.rank());
    }

    /** Sets what must be done for a channel that is still open when the rank's task ends. */
    synchronized void beforeLeaving(Context context, Runnable duty) {
        lastDuties.put(context, duty);
    }

    /** Does those duties, and returns the task's failure, or else the first of theirs. */
    public @Nullable Throwable finish(@Nullable Throwable taskFailure) {
        List<Runnable> duties;
        synchronized (this) {
            duties = List.copyOf(lastDuties.values());
            lastDuties.clear();
        }
        Throwable failure = taskFailure;
        for (Runnable duty : duties) {
            try {
                duty.run();
            } catch (RuntimeException e) {
                if (failure == null) {
                    failure = e;
                } else {
                    failure.addSuppressed(e);
                }
            }
        }
        return failure;
    }

    /**
     * Ends this rank's part, and waits for the others to end theirs: without limit if all is well, else briefly.
     *
     * @return whether all ranks have left and nothing is in flight, so that the engine can be finalised
     */
    public boolean leave(@Nullable Throwable failure) {
        String reason = failure == null ? "its task returned" : "its task threw " + failure;
        Encoder notice = new Encoder().flag(failure != null).text(reason);
        BitSet told = new BitSet();
        try {
            synchronized (this) {
                pump();
                if (failure != null && !failureSeen) {
                    enquirers.set(0, transport.size());
                }
                failureSeen |= failure != null;
            }
            Backoff backoff = new Backoff(transport);
            RunningClock clock = new RunningClock(transport.environment());
            long calmUntil = 0;
            while (!stepOut(notice, told)) {
                if (!isTroubled(clock.now())) {
                    calmUntil = clock.now();
                } else if (clock.now() - calmUntil > GRACE_NANOS) {
                    return false;
                }
                clock.step(backoff.pause(GRACE_NANOS));
            }
            return !bulkAbandoned;
        } catch (RankFailureException e) {
            return false;
        }
    }

    private synchronized boolean stepOut(Encoder notice, BitSet told) {
        pump();
        for (int rank = enquirers.nextSetBit(0); rank >= 0 && !allLeft; rank = enquirers.nextSetBit(rank + 1)) {
            if (!told.get(rank)) {
                told.set(rank);
                post(rank, OWN, 0, ENDED, transport.rank(), notice.view());
            }
        }
        // The receivers drop abandoned messages only until all have left.
        if (!saidLeaving && !abandoned.isSending()) {
            saidLeaving = true;
            post(0, OWN, 0, LEAVING, transport.rank(), ByteBuffer.allocate(0));
        }
        if (leaving.cardinality() == transport.size()) {
            leaving.clear();
            for (int rank = 0; rank < transport.size(); rank++) {
                post(rank, OWN, 0, ALL_LEFT, 0, ByteBuffer.allocate(0));
            }
        }
        return allLeft && transport.isFlushed();
    }

    private synchronized boolean isTroubled(long waitedNanos) {
        return failureSeen || brokenChannel || (!overdue.isEmpty() && waitedNanos > overdueNanos);
    }

    synchronized void noteOverdue(int worldRank, long timeoutNanos) {
        overdue.set(worldRank);
        overdueNanos = timeoutNanos;
    }

    /** Notes that a rank may be lost, and whether bulk messages were left under way. */
    synchronized void noteBreak(boolean bulkInFlight) {
        brokenChannel = true;
        bulkAbandoned |= bulkInFlight;
    }

    synchronized boolean hasSeenFailure() {
        return failureSeen;
    }

    /** Why a rank has ended, if it is known to have. */
    synchronized @Nullable String endOf(int worldRank) {
        return ended.get(worldRank);
    }

    synchronized boolean anyEnded() {
        return !ended.isEmpty();
    }

    synchronized void post(int to, Context context, long epoch, int topic, int from, ByteBuffer body) {
        ByteBuffer packet = ByteBuffer.allocate(HEADER_BYTES + body.remaining());
        context.writeTo(packet).putLong(epoch).putInt(topic).putInt(from).put(body.duplicate());
        transport.post(to, packet.array());
    }

    /** Sorts the control messages that have arrived. */
    synchronized void pump() {
        abandoned.drain(transport);
        for (Transport.ControlMessage packet = transport.collect(); packet != null; packet = transport.collect()) {
            overdue.clear(packet.from());
            ByteBuffer bytes = ByteBuffer.wrap(packet.bytes());
            Context context = Context.readFrom(bytes);
            long epoch = bytes.getLong();
            int topic = bytes.getInt();
            Message message = new Message(bytes.getInt(), bytes);
            if (context.equals(OWN)) {
                hear(topic, message);
                continue;
            }
            if (topic == Liveness.QUERY) {
                enquirers.set(packet.from());
            }
            if (!closedContexts.contains(context)) {
                mailbox(context).add(epoch, topic, message);
            }
        }
    }

    private void hear(int topic, Message message) {
        switch (topic) {
            case ENDED -> {
                Decoder notice = message.decoder();
                failureSeen |= notice.flag();
                ended.put(message.from(), notice.text());
            }
            case LEAVING -> leaving.set(message.from());
            default -> allLeft = true;
        }
    }

    /** Guarded by this endpoint's lock. */
    synchronized Mailbox mailbox(Context context) {
        return mailboxes.computeIfAbsent(context, key -> new Mailbox());
    }

    synchronized void close(Context context) {
        closedContexts.add(context);
        mailboxes.remove(context);
        lastDuties.remove(context);
    }
}
