package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collective operations over a channel. In each, a rank talks to about log2(ranks) others, on average at most, so
 * none sends a message between every pair of many ranks. Every rank calls them in the same order.
 */
public final class Collectives implements RankGroup {
    private static final int TOPIC = -1;

    /** Among so few, a message to every other rank costs less than to find out who has one. */
    private static final int FEW_RANKS = 4;

    private static final int MAX_PARTNERS = 128;

    private final Channel channel;
    private final int rank;
    private final int size;

    public Collectives(Channel channel) {
        this.channel = channel;
        rank = channel.rank();
        size = channel.size();
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public String hostOf(int other) {
        return channel.hostOf(other);
    }

    @Override
    public void tick() {
        channel.tick();
    }

    @Override
    public void flush() {
        channel.flush();
    }

    @Override
    public Decoder broadcast(Supplier<Encoder> source) {
        return broadcast(TOPIC, source);
    }

    /** The same under a topic of its own, which keeps it apart from collectives that were abandoned. */
    public Decoder broadcast(int topic, Supplier<Encoder> source) {
        ByteBuffer body = rank == 0
                ? source.get().view()
                : channel.receive(parent(), topic).body();
        for (int child : children()) {
            channel.send(child, topic, body);
        }
        return new Decoder(body);
    }

    /** The ranks that get a broadcast from this one. */
    public int[] children() {
        int[] children = new int[Integer.SIZE];
        int count = 0;
        for (int step = rank == 0 ? Integer.highestOneBit(size) : Integer.lowestOneBit(rank) / 2; step > 0; step /= 2) {
            if (rank + step < size) {
                children[count++] = rank + step;
            }
        }
        return Arrays.copyOf(children, count);
    }

    private int parent() {
        return rank & (rank - 1);
    }

    /**
     * Merges every rank's state into that of rank 0. Each rank absorbs the states of a run of the ranks just above it,
     * in rank order, and then passes its own on.
     */
    @Override
    public void reduce(Consumer<Decoder> absorb, Consumer<Encoder> passOn) {
        for (int step = 1; step < size; step *= 2) {
            if ((rank & step) != 0) {
                Encoder out = new Encoder();
                passOn.accept(out);
                channel.send(rank - step, TOPIC, out);
                return;
            }
            if (rank + step < size) {
                absorb.accept(channel.receive(rank + step, TOPIC).decoder());
            }
        }
    }

    @Override
    public List<ByteBuffer> gather(Encoder mine) {
        List<ByteBuffer> parts = new ArrayList<>(List.of(mine.view()));
        reduce(in -> parts.addAll(in.list(Decoder::view)), out -> out.list(parts, Encoder::bytes));
        return parts;
    }

    @Override
    public Decoder scatter(Supplier<List<Encoder>> source) {
        List<ByteBuffer> parts = new ArrayList<>();
        if (rank == 0) {
            source.get().forEach(part -> parts.add(part.view()));
        } else {
            parts.addAll(channel.receive(parent(), TOPIC).decoder().list(Decoder::view));
        }
        // A child gets the parts from its own up to that of the child before it.
        for (int child : children()) {
            List<ByteBuffer> theirs = parts.subList(child - rank, parts.size());
            channel.send(child, TOPIC, new Encoder().list(theirs, Encoder::bytes));
            theirs.clear();
        }
        return new Decoder(parts.get(0));
    }

    /** Every rank's part, in rank order. */
    public List<Decoder> allGather(Encoder mine) {
        List<ByteBuffer> parts = gather(mine);
        return broadcast(() -> new Encoder().list(parts, Encoder::bytes)).list(in -> new Decoder(in.view()));
    }

    /** Whether any rank says yes. No rank returns before all have called. */
    public boolean any(boolean mine) {
        return !union(mine ? Channel.only(0) : new BitSet()).isEmpty();
    }

    /** The bits that any rank has set. */
    public BitSet union(BitSet mine) {
        BitSet all = (BitSet) mine.clone();
        reduce(in -> all.or(BitSet.valueOf(in.view())), out -> out.bytes(all.toByteArray()));
        return BitSet.valueOf(
                broadcast(() -> new Encoder().bytes(all.toByteArray())).view());
    }

    @Override
    public Sums sums(Map<String, Long> mine) {
        Map<String, Long> subtree = new HashMap<>(mine);
        // For each child, the farthest on top: the sum from this rank up to the one before it.
        Deque<Map<String, Long>> beforeChild = new ArrayDeque<>();
        reduce(
                in -> {
                    beforeChild.push(new HashMap<>(subtree));
                    add(in.map(Decoder::number), subtree);
                },
                out -> out.map(subtree, Encoder::number));
        Decoder in = rank == 0 ? null : channel.receive(parent(), TOPIC).decoder();
        Sums sums =
                in == null ? new Sums(Map.of(), subtree) : new Sums(in.map(Decoder::number), in.map(Decoder::number));
        for (int child : children()) {
            Map<String, Long> below = add(sums.below(), beforeChild.pop());
            channel.send(child, TOPIC, new Encoder().map(below, Encoder::number).map(sums.total(), Encoder::number));
        }
        return sums;
    }

    private static Map<String, Long> add(Map<String, Long> more, Map<String, Long> sums) {
        for (Map.Entry<String, Long> entry : more.entrySet()) {
            sums.put(entry.getKey(), Math.addExact(sums.getOrDefault(entry.getKey(), 0L), entry.getValue()));
        }
        return sums;
    }

    private record Routed(int from, int to, ByteBuffer body) {}

    /** Messages go straight to their ranks if that takes fewer in all. */
    @Override
    public List<Message> route(Outbox outbox) {
        SortedMap<Integer, ByteBuffer> bodies = outbox.drain();
        ByteBuffer own = bodies.remove(rank);
        int[] senders = size <= FEW_RANKS ? allOthers() : learnSenders(bodies.keySet());
        List<Message> received = senders == null ? hop(bodies) : exchange(bodies, senders);
        if (own != null) {
            received.add(new Message(rank, own));
        }
        Collections.sort(received, (one, other) -> Integer.compare(one.from(), other.from()));
        return received;
    }

    private int[] allOthers() {
        int[] others = new int[size - 1];
        for (int other = 0; other < others.length; other++) {
            others[other] = other < rank ? other : other + 1;
        }
        return others;
    }

    /** Collective. The ranks that have a message for this one; null if there are too many messages to send each by itself. */
    private int @Nullable [] learnSenders(Set<Integer> receivers) {
        Encoder mine = new Encoder().number(receivers.size());
        if (receivers.size() <= MAX_PARTNERS) {
            receivers.forEach(mine::number);
        }
        List<ByteBuffer> all = gather(mine);
        Decoder in = scatter(() -> sendersOfEach(all));
        IntStream.Builder senders = IntStream.builder();
        boolean straight = in.flag();
        while (in.hasMore()) {
            senders.add(in.integer());
        }
        return straight ? senders.build().toArray() : null;
    }

    private List<Encoder> sendersOfEach(List<ByteBuffer> receivers) {
        List<Encoder> senders =
                Stream.generate(() -> new Encoder().flag(true)).limit(size).toList();
        int[] counts = new int[size];
        long hops = (long) size * (Integer.SIZE - Integer.numberOfLeadingZeros(size - 1));
        long messages = 0;
        int mostPartners = 0;
        for (int from = 0; from < size && messages <= hops; from++) {
            Decoder in = new Decoder(receivers.get(from));
            mostPartners = Math.max(mostPartners, in.integer());
            for (; in.hasMore(); messages++) {
                int to = in.integer();
                senders.get(to).number(from);
                mostPartners = Math.max(mostPartners, ++counts[to]);
            }
        }
        return messages <= hops && mostPartners <= MAX_PARTNERS
                ? senders
                : Collections.nCopies(size, new Encoder().flag(false));
    }

    /** An empty message stands for none. */
    private List<Message> exchange(Map<Integer, ByteBuffer> bodies, int[] senders) {
        for (int to : size <= FEW_RANKS ? senders : new int[0]) {
            bodies.putIfAbsent(to, ByteBuffer.allocate(0));
        }
        for (Map.Entry<Integer, ByteBuffer> body : bodies.entrySet()) {
            channel.send(body.getKey(), TOPIC, body.getValue());
        }
        List<Message> received = new ArrayList<>();
        for (int from : senders) {
            Message message = channel.receive(from, TOPIC);
            if (message.body().hasRemaining()) {
                received.add(message);
            }
        }
        return received;
    }

    /** Each message hops by the powers of two that make up the distance to its rank. */
    private List<Message> hop(Map<Integer, ByteBuffer> bodies) {
        List<Routed> held = new ArrayList<>();
        bodies.forEach((to, body) -> held.add(new Routed(rank, to, body)));
        bodies.clear();
        for (int step = 1; step < size; step *= 2) {
            Encoder out = new Encoder();
            List<Routed> staying = new ArrayList<>();
            for (Routed message : held) {
                if ((Math.floorMod(message.to() - rank, size) & step) == 0) {
                    staying.add(message);
                } else {
                    out.number(message.from()).number(message.to()).bytes(message.body());
                }
            }
            held.clear();
            held.addAll(staying);
            channel.send((rank + step) % size, TOPIC, out);
            Decoder in =
                    channel.receive(Math.floorMod(rank - step, size), TOPIC).decoder();
            while (in.hasMore()) {
                held.add(new Routed(in.integer(), in.integer(), in.view()));
            }
        }
        List<Message> received = new ArrayList<>();
        held.forEach(message -> received.add(new Message(message.from(), message.body())));
        return received;
    }

    /** Routes messages that are runs of records, and calls {@code reader} for each record, with its sender. */
    public void route(Outbox outbox, ObjIntConsumer<Decoder> reader) {
        Message.forEachRecord(route(outbox), reader);
    }
}
