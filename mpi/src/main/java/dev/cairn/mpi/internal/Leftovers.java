package dev.cairn.mpi.internal;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bulk messages of calls that ended without waiting for a late rank. That rank may yet send with the old tag, or
 * take what was shipped to it, so tags and buffers stay here, past their call and even their channel. Guarded by the
 * endpoint's lock.
 */
final class Leftovers {
    private record Inbound(Context context, int tag, Freight.Dock dock) {}

    private record Outbound(Context context, Freight.Outgoing message) {}

    private final List<Inbound> inbound = new ArrayList<>();
    private final List<Outbound> outbound = new ArrayList<>();

    void add(Context context, int tag, Freight.@Nullable Dock dock, List<Freight.Outgoing> outgoing) {
        if (dock != null) {
            inbound.add(new Inbound(context, tag, dock));
        }
        outgoing.forEach(message -> outbound.add(new Outbound(context, message)));
    }

    /** Drops what has come, and frees what has gone. */
    void drain(Transport transport) {
        for (int i = 0; i < inbound.size(); i++) {
            Inbound each = inbound.get(i);
            while (transport.unload(each.tag(), each.dock().bytes()) != null) {
                // Nobody wants these cells any more.
            }
        }
        for (int i = outbound.size() - 1; i >= 0; i--) {
            if (outbound.get(i).message().shipment().isDone()) {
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
            if (each.context().equals(context) && !transport.isUnloading(each.tag())) {
                inbound.remove(i);
                tags.give(each.tag());
                each.dock().slab().free();
            }
        }
    }
}
