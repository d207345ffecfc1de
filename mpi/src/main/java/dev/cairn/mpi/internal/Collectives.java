package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Collective operations over a channel. In each, a rank talks to about log2(ranks) others, so none sends a message
 * between every pair. Every rank calls them in the same order.
 */
public final class Collectives implements RankGroup {
    private static final int TOPIC = -1;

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

    public int size() {
        return size;
    }

    @Override
    public Decoder broadcast(Supplier<Encoder> source) {
        return broadcast(TOPIC, source);
    }

    /** The same under a topic of its own, which keeps it apart from collectives that were abandoned. */
    public Decoder broadcast(int topic, Supplier<Encoder> source) {
        ByteBuffer body = rank == 0
                ? source.get().view()
                : channel.receive(rank & (rank - 1), topic).body();
        children().forEach(child -> channel.send(child, topic, body));
        return new Decoder(body);
    }

    /** The ranks that get a broadcast from this one. */
    public IntStream children() {
        int first = rank == 0 ? Integer.highestOneBit(size) : Integer.lowestOneBit(rank) / 2;
        return IntStream.iterate(first, step -> step > 0, step -> step / 2)
                .map(step -> rank + step)
                .filter(child -> child < size);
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
        Map<String, Long> upToHere = new HashMap<>(mine);
        Map<String, Long> below = new HashMap<>();
        for (int step = 1; step < size; step *= 2) {
            if (rank + step < size) {
                channel.send(rank + step, TOPIC, new Encoder().map(upToHere, Encoder::number));
            }
            if (rank >= step) {
                channel.receive(rank - step, TOPIC)
                        .decoder()
                        .map(Decoder::number)
                        .forEach((key, sum) -> {
                            upToHere.merge(key, sum, Math::addExact);
                            below.merge(key, sum, Math::addExact);
                        });
            }
        }
        if (rank == size - 1) {
            channel.send(0, TOPIC, new Encoder().map(upToHere, Encoder::number));
        }
        return new Sums(
                below,
                broadcast(() -> new Encoder()
                                .map(channel.receive(size - 1, TOPIC).decoder().map(Decoder::number), Encoder::number))
                        .map(Decoder::number));
    }

    private record Routed(int from, int to, ByteBuffer body) {}

    /** A message hops by the powers of two that make up the distance to its rank. */
    @Override
    public List<Message> route(Outbox outbox) {
        List<Routed> held = new ArrayList<>();
        outbox.drain((to, body) -> held.add(new Routed(rank, to, body.view())));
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
        held.sort(Comparator.comparingInt(Routed::from));
        return held.stream()
                .map(message -> new Message(message.from(), message.body()))
                .toList();
    }

    /** Routes messages that are runs of records, and calls {@code reader} for each record, with its sender. */
    public void route(Outbox outbox, ObjIntConsumer<Decoder> reader) {
        Message.forEachRecord(route(outbox), reader);
    }
}
