package dev.cairn.mpi.internal;

import dev.cairn.api.CairnException;
import dev.cairn.api.Communicator;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankNames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The application's view of a group: a channel of its own, and the source of channels for sessions. */
final class GroupCommunicator implements Communicator {
    static final Duration DEFAULT_TIMEOUT = Duration.ofHours(1);

    private final Endpoint endpoint;
    private final Group group;
    private final long id;
    private final Channel channel;
    /** Counts the channels opened on this group; all ranks count alike, so they need no message to agree. */
    private final AtomicLong opened;

    private final Duration timeout;

    GroupCommunicator(Endpoint endpoint, Group group, long id) {
        this.endpoint = endpoint;
        this.group = group;
        this.id = id;
        channel = new Channel(endpoint, group, new Context(id, 0), DEFAULT_TIMEOUT, warning -> {});
        opened = new AtomicLong();
        timeout = DEFAULT_TIMEOUT;
    }

    private GroupCommunicator(GroupCommunicator original, Duration timeout) {
        endpoint = original.endpoint;
        group = original.group;
        id = original.id;
        channel = original.channel;
        opened = original.opened;
        this.timeout = timeout;
    }

    Channel openChannel(Duration timeout, Consumer<String> warnings) {
        // The number after a channel's own is that of its companion.
        return new Channel(endpoint, group, new Context(id, opened.addAndGet(2)), timeout, warnings);
    }

    @Override
    public int rank() {
        return group.rank();
    }

    @Override
    public int size() {
        return group.size();
    }

    @Override
    public Communicator split(int colour, int key) {
        record Member(int rank, long colour, long key, long proposal) {}
        List<Decoder> all =
                gatherAll("split()", new Encoder().signed(colour).signed(key).number(endpoint.proposeGroup()));
        List<Member> members = IntStream.range(0, size())
                .mapToObj(rank -> new Member(
                        rank,
                        all.get(rank).signed(),
                        all.get(rank).signed(),
                        all.get(rank).number()))
                .filter(member -> member.colour() == colour)
                .sorted(Comparator.comparingLong(Member::key))
                .toList();
        List<Integer> ranks = members.stream().map(Member::rank).toList();
        int[] world = ranks.stream().mapToInt(group::worldRank).toArray();
        Group part = new Group(ranks.indexOf(rank()), world.length, member -> world[member]);
        return new GroupCommunicator(endpoint, part, members.get(0).proposal()).withTimeout(timeout);
    }

    @Override
    public Communicator withTimeout(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("The timeout must be positive, not " + timeout);
        }
        return new GroupCommunicator(this, timeout);
    }

    @Override
    public void send(int to, int tag, double[] values) {
        ByteBuffer body = body(ElementType.DOUBLE, values.length);
        body.asDoubleBuffer().put(values);
        channel.send(to, checked(tag), body.rewind());
    }

    @Override
    public void send(int to, int tag, long[] values) {
        ByteBuffer body = body(ElementType.LONG, values.length);
        body.asLongBuffer().put(values);
        channel.send(to, checked(tag), body.rewind());
    }

    private static ByteBuffer body(ElementType type, int count) {
        return ByteBuffer.allocate(Math.toIntExact(8L + 8L * count))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(type.code());
    }

    @Override
    public double[] receiveDoubles(int from, int tag) {
        DoubleBuffer body = receive(from, tag, ElementType.DOUBLE).asDoubleBuffer();
        double[] values = new double[body.remaining()];
        body.get(values);
        return values;
    }

    @Override
    public long[] receiveLongs(int from, int tag) {
        LongBuffer body = receive(from, tag, ElementType.LONG).asLongBuffer();
        long[] values = new long[body.remaining()];
        body.get(values);
        return values;
    }

    private ByteBuffer receive(int from, int tag, ElementType type) {
        channel.expect("a receive", timeout);
        ByteBuffer body = channel.receive(from, checked(tag)).body().order(ByteOrder.LITTLE_ENDIAN);
        ElementType sent = ElementType.ofCode((int) body.getLong());
        if (sent != type) {
            throw new CairnException(RankNames.capital(channel.name(rank())) + " expects " + type + " values with tag "
                    + tag + ", but " + channel.name(from) + " sent " + sent + " values");
        }
        return body;
    }

    private static int checked(int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("A tag must be 0 or more, not " + tag);
        }
        return tag;
    }

    @Override
    public double[] allGather(double value) {
        return gatherAll("allGather()", new Encoder().number(Double.doubleToRawLongBits(value))).stream()
                .mapToDouble(in -> Double.longBitsToDouble(in.number()))
                .toArray();
    }

    @Override
    public void barrier() {
        channel.expect("barrier()", timeout);
        new Collectives(channel).any(false);
    }

    private List<Decoder> gatherAll(String call, Encoder mine) {
        channel.expect(call, timeout);
        List<Decoder> all = new Collectives(channel).allGather(mine);
        channel.flush();
        return all;
    }
}
