package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Slab;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A channel's bulk messages, which go from one direct buffer to another and only when the receiver asks. The first
 * {@link #HEADER_BYTES} of each belong to this class.
 */
public final class Freight {
    /** Context, epoch and sender, padded so that the cells after them are aligned. */
    public static final int HEADER_BYTES = 24;

    public static final int MAX_BYTES = Transport.MAX_BULK_BYTES;

    /** A message in the receive buffer, valid until the next {@link #unload}. */
    public record Delivery(int from, Slab slab) {}

    private record Outgoing(int to, Transport.Shipment shipment, Runnable whenDone) {}

    private final Channel channel;
    private final Group group;
    private final long context;
    private final int tag;
    private final List<Outgoing> outgoing = new ArrayList<>();
    private @Nullable ByteBuffer dock;
    private @Nullable Slab dockSlab;

    Freight(Channel channel, Group group, long context, int tag) {
        this.channel = channel;
        this.group = group;
        this.context = context;
        this.tag = tag;
    }

    /** Makes room to receive messages of this size. No rank may be sending to this one yet. */
    public void expect(int bytes) {
        if (dock == null || dock.capacity() < bytes) {
            dock = ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
            dockSlab = new Slab(dock);
        }
    }

    /** Starts sending the first bytes of a slab. A later {@link #reap} runs {@code whenDone} once the slab is free. */
    public void ship(int to, Slab slab, int length, Runnable whenDone) {
        ByteBuffer message = slab.slice(0, length)
                .putLong(0, context)
                .putLong(8, channel.epoch())
                .putInt(16, group.rank());
        channel.traffic().sent();
        outgoing.add(new Outgoing(
                to, channel.call(transport -> transport.ship(group.worldRank(to), tag, message)), whenDone));
    }

    /** Finishes the shipments that are done, and tells whether there were any. */
    public boolean reap() {
        boolean any = false;
        for (int i = outgoing.size() - 1; i >= 0; i--) {
            Transport.Shipment shipment = outgoing.get(i).shipment();
            if (channel.call(transport -> shipment.isDone())) {
                outgoing.remove(i).whenDone().run();
                any = true;
            }
        }
        return any;
    }

    public boolean isBusy() {
        return !outgoing.isEmpty();
    }

    /** The ranks that have not yet taken what was shipped to them. */
    public BitSet receivers() {
        BitSet ranks = new BitSet();
        outgoing.forEach(each -> ranks.set(each.to()));
        return ranks;
    }

    /** The next message of this epoch, if one has arrived. */
    public @Nullable Delivery unload() {
        ByteBuffer into = dock;
        if (into == null || dockSlab == null) {
            return null;
        }
        Transport.Arrival arrival = channel.<Transport.@Nullable Arrival>call(transport -> transport.unload(tag, into));
        if (arrival == null || into.getLong(0) != context || into.getLong(8) != channel.epoch()) {
            return null;
        }
        channel.traffic().received(arrival.length());
        return new Delivery(into.getInt(16), dockSlab);
    }

    /** Waits until all shipments are done. */
    public void finish() {
        while (isBusy()) {
            channel.await(() -> reap() ? this : null, this::receivers);
        }
    }
}
