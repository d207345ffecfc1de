package dev.cairn.mpi.internal;

import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.Slab;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A channel's bulk messages, which go from one direct buffer to another and only when the receiver asks. The first
 * {@link #HEADER_BYTES} of each belong to this class.
 *
 * <p>The receiver chooses the tag, among those that no other channel of its rank holds, and its user tells the senders.
 * So no message can reach another channel. Every rank must {@link #finish} before any begins the next epoch, unless the
 * channel breaks or all {@link #abandon} their messages.
 */
public final class BulkChannel {
    /** Context, epoch, sender and length. The cells after them are aligned. */
    public static final int HEADER_BYTES = Context.BYTES + 16;

    public static final int MAX_BYTES = Transport.MAX_BULK_BYTES;

    /** The tag of a rank that expects nothing. */
    public static final int NO_TAG = 0;

    /** A message in the first bytes of the receive buffer, valid until the next {@link #receiveBulk}. */
    public record Delivery(int from, Slab slab, int length) {}

    private record Header(Context context, long epoch, int from, int length) {
        static Header readFrom(ByteBuffer in) {
            return new Header(Context.readFrom(in), in.getLong(), in.getInt(), in.getInt());
        }

        void writeTo(ByteBuffer out) {
            context.writeTo(out).putLong(epoch).putInt(from).putInt(length);
        }
    }

    record Outgoing(int to, Transport.BulkSend transfer, Runnable whenDone) {}

    /** The receive buffer, and the one view of it that the transport is given. */
    record ReceiveBuffer(Slab slab, ByteBuffer bytes) {}

    private final Channel channel;
    private final Group group;
    private final Context context;
    private final Endpoint endpoint;
    private final BulkTags tags;
    private final List<Outgoing> outgoing = new ArrayList<>();
    private @Nullable ReceiveBuffer buffer;
    private int tag = NO_TAG;
    private long expectedEpoch;
    private boolean hasAbandoned;

    BulkChannel(Channel channel, Group group, Context context, Endpoint endpoint) {
        this.channel = channel;
        this.group = group;
        this.context = context;
        this.endpoint = endpoint;
        tags = endpoint.bulkTags;
    }

    /** Makes room to receive messages of this size in this epoch, and returns the tag that their senders must use. */
    public int expect(int bytes) {
        expectNoMore();
        if (buffer == null || buffer.slab().capacity() < bytes) {
            freeBuffer();
            Slab slab = Slab.allocateDirect(bytes);
            buffer = new ReceiveBuffer(slab, slab.slice(0, bytes));
        }
        tag = channel.call(transport -> tags.take());
        expectedEpoch = channel.epoch();
        return tag;
    }

    /** Gives up the tag, once all that was sent with it has been asked for. */
    public void expectNoMore() {
        if (tag == NO_TAG) {
            return;
        }
        // A failed call may end when its last message has left the sender, and is not yet whole here.
        if (isReceiving()) {
            channel.await(this::receive, BitSet::new);
        }
        // On a broken channel a sender may still use the tag, so no other channel ever gets it.
        if (!channel.isBroken()) {
            tags.give(tag);
        }
        tag = NO_TAG;
    }

    /**
     * Starts sending the first bytes of a slab. A later {@link #reap} runs {@code whenDone} once the slab is free.
     *
     * @param receiversTag what {@link #expect} has returned on that rank, in this epoch
     */
    public void sendBulk(int to, int receiversTag, Slab slab, int length, Runnable whenDone) {
        if (receiversTag <= NO_TAG || receiversTag > Transport.MAX_TAG) {
            throw channel.refuse("the impossible tag " + receiversTag + " from " + channel.name(to));
        }
        new Header(context, channel.epoch(), group.rank(), length).writeTo(slab.slice(0, HEADER_BYTES));
        ByteBuffer message = slab.slice(0, length);
        channel.traffic().sent();
        outgoing.add(new Outgoing(
                to,
                channel.call(transport -> transport.sendBulk(group.worldRank(to), receiversTag, message)),
                whenDone));
    }

    /** Finishes the transfers that are done, and tells whether there were any. */
    public boolean reap() {
        boolean any = false;
        for (int i = outgoing.size() - 1; i >= 0; i--) {
            Transport.BulkSend transfer = outgoing.get(i).transfer();
            if (channel.call(transport -> transfer.isDone())) {
                outgoing.remove(i).whenDone().run();
                any = true;
            }
        }
        return any;
    }

    public boolean isBusy() {
        return !outgoing.isEmpty();
    }

    /** The ranks that have not yet taken what was sent to them. */
    public BitSet receivers() {
        BitSet ranks = new BitSet();
        outgoing.forEach(each -> ranks.set(each.to()));
        return ranks;
    }

    /** The next message, if one is expected in this epoch and has arrived. One that does not belong breaks the channel. */
    public @Nullable Delivery receiveBulk() {
        return tag == NO_TAG || expectedEpoch != channel.epoch() ? null : receive();
    }

    private @Nullable Delivery receive() {
        ReceiveBuffer into = buffer;
        if (into == null) {
            return null;
        }
        Transport.Arrival arrival =
                channel.<Transport.@Nullable Arrival>call(transport -> transport.receiveBulk(tag, into.bytes()));
        if (arrival == null) {
            return null;
        }
        int from = checkedSender(arrival, into.slab());
        channel.traffic().received(arrival.length());
        return new Delivery(from, into.slab(), arrival.length());
    }

    private int checkedSender(Transport.Arrival arrival, Slab message) {
        if (arrival.length() < HEADER_BYTES) {
            throw refuse(arrival, "are too few for a message");
        }
        Header header = Header.readFrom(message.slice(0, HEADER_BYTES));
        if (!header.context().equals(context)) {
            throw refuse(arrival, "belong to another session");
        }
        if (header.epoch() != expectedEpoch) {
            throw refuse(arrival, "belong to another call");
        }
        if (header.from() < 0 || header.from() >= group.size() || group.worldRank(header.from()) != arrival.from()) {
            throw refuse(arrival, "name another sender");
        }
        if (header.length() != arrival.length()) {
            throw refuse(arrival, "were sent as " + header.length());
        }
        return header.from();
    }

    private RankFailureException refuse(Transport.Arrival arrival, String finding) {
        return channel.refuse(arrival.length() + " bytes from world "
                + RankNames.on(arrival.from(), endpoint.hostOf(arrival.from())) + " that " + finding);
    }

    /** Waits until all transfers are done. */
    public void finish() {
        while (isBusy()) {
            channel.await(() -> reap() ? this : null, this::receivers);
        }
        if (hasAbandoned) {
            channel.await(() -> lateReceivers().isEmpty() ? this : null, this::lateReceivers);
        }
    }

    private BitSet lateReceivers() {
        return channel.call(transport -> endpoint.abandoned.receivers(context));
    }

    /** Leaves the messages of this epoch to end by themselves, however late a rank sends or takes them. Local. */
    public void abandon() {
        ReceiveBuffer inUse = tag == NO_TAG ? null : buffer;
        synchronized (endpoint) {
            endpoint.abandoned.add(context, tag, inUse, outgoing);
        }
        if (inUse != null) {
            buffer = null;
        }
        tag = NO_TAG;
        outgoing.clear();
        hasAbandoned = true;
    }

    /** Frees what was abandoned. Only when every rank is known to have {@linkplain #finish finished} since. */
    public void reclaim() {
        if (hasAbandoned) {
            synchronized (endpoint) {
                endpoint.abandoned.release(context, endpoint.transport, tags);
            }
        }
    }

    /** Frees the buffers that the engine is done with. The transport keeps the others alive. */
    void close() {
        try {
            reap();
            expectNoMore();
        } catch (RankFailureException lost) {
            // The call that was cut short has reported it.
        }
        if (!isReceiving()) {
            freeBuffer();
        }
    }

    private boolean isReceiving() {
        return tag != NO_TAG && channel.call(transport -> transport.isReceiving(tag));
    }

    private void freeBuffer() {
        if (buffer != null) {
            buffer.slab().free();
            buffer = null;
        }
    }
}
