package dev.cairn.session.internal.exchange;

import dev.cairn.api.Phase;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.mpi.internal.BulkChannel;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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
    public FragmentExchange(CallContext context, IntStream incomingBytes, Receiver receiver) {
        this.context = context;
        this.receiver = receiver;
        bulk = context.channel().bulk();
        IntSummaryStatistics sizes =
                incomingBytes.map(FragmentExchange::labelled).summaryStatistics();
        long room = Math.min(sizes.getSum(), Math.max(SlabPool.BATCH_BYTES, sizes.getMax()));
        tag = sizes.getCount() == 0 ? BulkChannel.NO_TAG : bulk.expect(HEADER_BYTES + Math.toIntExact(room));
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

    public void send(int to, int receiversTag, List<Item> items) {
        for (int from = 0, end = 0; from < items.size(); from = end) {
            int bytes = labelled(items.get(end++).bytes());
            while (end < items.size() && bytes + labelled(items.get(end).bytes()) <= SlabPool.BATCH_BYTES) {
                bytes += labelled(items.get(end++).bytes());
            }
            while (bytesUnderWay > 0 && bytesUnderWay + bytes > MAX_BYTES_UNDER_WAY) {
                await(() -> false, BitSet::new);
            }
            sendBulk(to, receiversTag, items.subList(from, end), HEADER_BYTES + bytes);
        }
    }

    private void sendBulk(int to, int receiversTag, List<Item> items, int bytes) {
        Phase outer = context.meter().enter(Phase.PACK);
        Slab slab = context.pool().take(bytes);
        ByteBuffer message = slab.slice(0, bytes).putInt(BulkChannel.HEADER_BYTES, items.size());
        int at = HEADER_BYTES;
        for (Item item : items) {
            message.putInt(at, item.fragment()).putInt(at + 4, item.bytes());
            item.packer().accept(slab, at + LABEL_BYTES);
            at += labelled(item.bytes());
            context.meter().sentCells(item.bytes());
        }
        context.meter().enter(Phase.EXCHANGE);
        bytesUnderWay += slab.capacity();
        context.pool().keepPastScope(slab);
        bulk.sendBulk(to, receiversTag, slab, bytes, () -> {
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
