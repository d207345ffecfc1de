package dev.cairn.mpi.internal;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bulk messages of calls that ended without waiting for a late rank. That rank may yet send with the old tag, or
 * take what was sent to it, so tags and buffers stay here, past their call and even their channel. Guarded by the
 * endpoint's lock.
 */
final class AbandonedMessages {
    private record Inbound(Context context, int tag, BulkChannel.ReceiveBuffer buffer) {}

    private record Outbound(Context context, BulkChannel.Outgoing message) {}

    private final List<Inbound> inbound = new ArrayList<>();
    private final List<Outbound> outbound = new ArrayList<>();

    void add(
            Context context, int tag, BulkChannel.@Nullable ReceiveBuffer buffer, List<BulkChannel.Outgoing> outgoing) {
        if (buffer != null) {
            inbound.add(new Inbound(context, tag, buffer));
        }
        outgoing.forEach(message -> outbound.add(new Outbound(context, message)));
    }

    /** Drops what has come, and frees what has gone. */
    void drain(Transport transport) {
        for (int i = 0; i < inbound.size(); i++) {
            Inbound each = inbound.get(i);
            while (transport.receiveBulk(each.tag(), each.buffer().bytes()) != null) {
                // Nobody wants these cells any more.
            }
        }
        for (int i = outbound.size() - 1; i >= 0; i--) {
            if (outbound.get(i).message().transfer().isDone()) {
                outbound.remove(i).message().whenDone().run();
            }
        }
    }

    boolean isSending() {
        return !outbound.isEmpty();
    }

    /** The ranks of a channel that have yet to take something. */
    BitSet receivers(Context context) {
        BitSet ranks = new BitSet();
        outbound.stream()
                .filter(each -> each.context().equals(context))
                .forEach(each -> ranks.set(each.message().to()));
        return ranks;
    }

    /** Frees a channel's tags and buffers, once none of its ranks is sending. */
    void release(Context context, Transport transport, BulkTags tags) {
        for (int i = inbound.size() - 1; i >= 0; i--) {
            Inbound each = inbound.get(i);
            if (each.context().equals(context) && !transport.isReceiving(each.tag())) {
                inbound.remove(i);
                tags.give(each.tag());
                each.buffer().slab().free();
            }
        }
    }
}
