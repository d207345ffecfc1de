package dev.cairn.session.internal.exchange;

import dev.cairn.api.Phase;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.mpi.internal.BulkChannel;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries fragments between ranks in bulk messages. Only a few messages are under way from a rank at once, and a rank unpacks
 * what comes for it whenever it waits, so memory is bounded and no two ranks can block each other.
 */
public final class FragmentExchange {
    public static final int NOT_AWAITED = -1;

    private static final int MAX_BYTES_UNDER_WAY = 8 << 20;

    /** A bulk message has its count of fragments after the bulk channel's header, and a label before each fragment. */
    private static final int HEADER_BYTES = BulkChannel.HEADER_BYTES + 8;

    private static final int LABEL_BYTES = 8;

    /** One fragment to send. {@code packer} copies its cells to the given byte of a slab. */
    public record Item(int fragment, int bytes, ObjIntConsumer<Slab> packer) {}

    /** A message that is ready to leave. */
    public record Parcel(Slab slab, int bytes, int cellBytes) {}

    public interface Receiver {
        /** The bytes of a fragment that this rank still awaits from that one, or else {@link #NOT_AWAITED}. */
        int awaitedBytes(int from, int fragment);

        /** Takes a fragment, which is then no longer awaited. */
        void unpack(int from, int fragment, Slab slab, int offset);
    }

    private final CallContext context;
    private final BulkChannel bulk;
    private final Receiver receiver;
    private final int tag;
    private long bytesUnderWay;
    private BulkChannel.@Nullable Delivery delivered;

    /** Makes room for messages made of fragments of these sizes. */
    public FragmentExchange(CallContext context, PendingFragments.Sizes incoming, Receiver receiver) {
        this.context = context;
        this.receiver = receiver;
        bulk = context.channel().bulk();
        long all = incoming.bytes() + 2L * LABEL_BYTES * incoming.count();
        long room = Math.min(all, Math.max(SlabPool.BATCH_BYTES, labelled(incoming.largest())));
        tag = incoming.count() == 0 ? BulkChannel.NO_TAG : bulk.expect(HEADER_BYTES + Math.toIntExact(room));
    }

    /** What another rank must know to {@link #send} to this one. */
    public int tag() {
        return tag;
    }

    /** Call when every awaited fragment has come. */
    public void expectNoMore() {
        bulk.expectNoMore();
    }

    private static int labelled(int bytes) {
        return LABEL_BYTES + SlabPool.padded(bytes);
    }

    /** Packs and sends one message at a time. */
    public void send(int to, int receiversTag, List<Item> items) {
        Phase outer = context.meter().enter(Phase.PACK);
        pack(items, parcel -> send(to, receiversTag, parcel));
        context.meter().enter(outer);
    }

    /** Makes messages of fragments. Any thread may call this. */
    public void pack(List<Item> items, Consumer<Parcel> sink) {
        for (int from = 0, end = 0; from < items.size(); from = end) {
            int bytes = labelled(items.get(end++).bytes());
            while (end < items.size() && bytes + labelled(items.get(end).bytes()) <= SlabPool.BATCH_BYTES) {
                bytes += labelled(items.get(end++).bytes());
            }
            sink.accept(parcelOf(items.subList(from, end), HEADER_BYTES + bytes));
        }
    }

    private Parcel parcelOf(List<Item> items, int bytes) {
        Slab slab = context.pool().take(bytes);
        ByteBuffer message = slab.slice(0, bytes).putInt(BulkChannel.HEADER_BYTES, items.size());
        int at = HEADER_BYTES;
        int cellBytes = 0;
        for (Item item : items) {
            message.putInt(at, item.fragment()).putInt(at + 4, item.bytes());
            item.packer().accept(slab, at + LABEL_BYTES);
            at += labelled(item.bytes());
            cellBytes += item.bytes();
        }
        return new Parcel(slab, bytes, cellBytes);
    }

    public void send(int to, int receiversTag, Parcel parcel) {
        Slab slab = parcel.slab();
        while (bytesUnderWay > 0 && bytesUnderWay + parcel.bytes() > MAX_BYTES_UNDER_WAY) {
            await(() -> false, BitSet::new);
        }
        Phase outer = context.meter().enter(Phase.EXCHANGE);
        context.meter().sentCells(parcel.cellBytes());
        bytesUnderWay += slab.capacity();
        context.pool().keepPastScope(slab);
        bulk.sendBulk(to, receiversTag, slab, parcel.bytes(), () -> {
            bytesUnderWay -= slab.capacity();
            context.pool().give(slab);
        });
        context.meter().enter(outer);
    }

    /** Unpacks whatever has come, and waits for nothing. */
    public void poll() {
        Phase outer = context.meter().enter(Phase.EXCHANGE);
        context.channel().tick();
        bulk.reap();
        while (arrived()) {
            unpack();
        }
        context.meter().enter(outer);
    }

    /** Waits until a message has come or gone, or {@code other} is true. */
    public void await(BooleanSupplier other, Supplier<BitSet> awaited) {
        Phase outer = context.meter().enter(Phase.EXCHANGE);
        context.channel().await(() -> arrived() || bulk.reap() || other.getAsBoolean() ? this : null, () -> {
            BitSet ranks = bulk.receivers();
            ranks.or(awaited.get());
            return ranks;
        });
        unpack();
        context.meter().enter(outer);
    }

    public boolean isSending() {
        return bulk.isBusy();
    }

    private boolean arrived() {
        delivered = bulk.receiveBulk();
        return delivered != null;
    }

    private void unpack() {
        BulkChannel.Delivery delivery = delivered;
        if (delivery == null) {
            return;
        }
        delivered = null;
        Phase outer = context.meter().enter(Phase.PACK);
        int from = delivery.from();
        ByteBuffer message = delivery.slab().slice(0, delivery.length());
        int count = message.limit() < HEADER_BYTES ? 0 : message.getInt(BulkChannel.HEADER_BYTES);
        int at = HEADER_BYTES;
        for (int done = 0; done < count; done++) {
            int bytes = checkedBytes(from, message, at);
            receiver.unpack(from, message.getInt(at), delivery.slab(), at + LABEL_BYTES);
            at += labelled(bytes);
        }
        if (count < 1 || at != message.limit()) {
            throw malformed(from, message);
        }
        context.meter().enter(outer);
    }

    /** The size of the fragment at a byte of a message, if it is whole and just what this rank awaits. */
    private int checkedBytes(int from, ByteBuffer message, int at) {
        if (message.limit() - at < LABEL_BYTES) {
            throw malformed(from, message);
        }
        int fragment = message.getInt(at);
        int bytes = message.getInt(at + 4);
        int awaited = receiver.awaitedBytes(from, fragment);
        if (awaited == NOT_AWAITED) {
            throw context.channel()
                    .refuse("fragment " + fragment + " from "
                            + context.channel().name(from) + ", which it does not await");
        }
        if (bytes != awaited) {
            throw context.channel()
                    .refuse("fragment " + fragment + " from "
                            + context.channel().name(from) + " with " + bytes + " bytes, not " + awaited);
        }
        if (message.limit() - at < labelled(bytes)) {
            throw malformed(from, message);
        }
        return bytes;
    }

    private RankFailureException malformed(int from, ByteBuffer message) {
        return context.channel()
                .refuse(message.limit() + " bytes from " + context.channel().name(from)
                        + " that are not the fragments that they list");
    }
}
