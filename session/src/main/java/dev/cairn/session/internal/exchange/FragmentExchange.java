package dev.cairn.session.internal.exchange;

import dev.cairn.api.Phase;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.mpi.internal.Freight;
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
 * Carries fragments between ranks in parcels. Only a few parcels are under way from a rank at once, and a rank unpacks
 * what comes for it whenever it waits, so memory is bounded and no two ranks can block each other.
 */
public final class FragmentExchange {
    public static final int NOT_AWAITED = -1;

    private static final int MAX_BYTES_UNDER_WAY = 8 << 20;

    /** A parcel has its count of fragments after the freight's header, and a label before each fragment. */
    private static final int HEADER_BYTES = Freight.HEADER_BYTES + 8;

    private static final int LABEL_BYTES = 8;

    /** One fragment to send. {@code packer} copies its cells to the given byte of a slab. */
    public record Item(int fragment, int bytes, ObjIntConsumer<Slab> packer) {}

    public interface Receiver {
        /** The bytes of a fragment that this rank still awaits from that one, or else {@link #NOT_AWAITED}. */
        int awaitedBytes(int from, int fragment);

        /** Takes a fragment, which is then no longer awaited. */
        void unpack(int from, int fragment, Slab slab, int offset);
    }

    private final Peers peers;
    private final Freight freight;
    private final Receiver receiver;
    private final int tag;
    private long bytesUnderWay;
    private Freight.@Nullable Delivery delivered;

    /** Makes room for parcels made of fragments of these sizes. */
    public FragmentExchange(Peers peers, IntStream incomingBytes, Receiver receiver) {
        this.peers = peers;
        this.receiver = receiver;
        freight = peers.channel().freight();
        IntSummaryStatistics sizes =
                incomingBytes.map(FragmentExchange::labelled).summaryStatistics();
        long room = Math.min(sizes.getSum(), Math.max(SlabPool.BATCH_BYTES, sizes.getMax()));
        tag = sizes.getCount() == 0 ? Freight.NO_TAG : freight.expect(HEADER_BYTES + Math.toIntExact(room));
    }

    /** What another rank must know to {@link #send} to this one. */
    public int tag() {
        return tag;
    }

    /** Call when every awaited fragment has come. */
    public void expectNoMore() {
        freight.expectNoMore();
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
            ship(to, receiversTag, items.subList(from, end), HEADER_BYTES + bytes);
        }
    }

    private void ship(int to, int receiversTag, List<Item> items, int bytes) {
        Phase outer = peers.meter().enter(Phase.PACK);
        Slab slab = peers.pool().take(bytes);
        ByteBuffer parcel = slab.slice(0, bytes).putInt(Freight.HEADER_BYTES, items.size());
        int at = HEADER_BYTES;
        for (Item item : items) {
            parcel.putInt(at, item.fragment()).putInt(at + 4, item.bytes());
            item.packer().accept(slab, at + LABEL_BYTES);
            at += labelled(item.bytes());
            peers.meter().sentCells(item.bytes());
        }
        peers.meter().enter(Phase.EXCHANGE);
        bytesUnderWay += slab.capacity();
        peers.pool().keepPastScope(slab);
        freight.ship(to, receiversTag, slab, bytes, () -> {
            bytesUnderWay -= slab.capacity();
            peers.pool().give(slab);
        });
        peers.meter().enter(outer);
    }

    /** Unpacks whatever has come, and waits for nothing. */
    public void poll() {
        Phase outer = peers.meter().enter(Phase.EXCHANGE);
        peers.channel().tick();
        freight.reap();
        while (arrived()) {
            unpack();
        }
        peers.meter().enter(outer);
    }

    /** Waits until a parcel has come or gone, or {@code other} is true. */
    public void await(BooleanSupplier other, Supplier<BitSet> awaited) {
        Phase outer = peers.meter().enter(Phase.EXCHANGE);
        peers.channel().await(() -> arrived() || freight.reap() || other.getAsBoolean() ? this : null, () -> {
            BitSet ranks = freight.receivers();
            ranks.or(awaited.get());
            return ranks;
        });
        unpack();
        peers.meter().enter(outer);
    }

    public boolean isSending() {
        return freight.isBusy();
    }

    private boolean arrived() {
        delivered = freight.unload();
        return delivered != null;
    }

    private void unpack() {
        Freight.Delivery delivery = delivered;
        if (delivery == null) {
            return;
        }
        delivered = null;
        Phase outer = peers.meter().enter(Phase.PACK);
        int from = delivery.from();
        ByteBuffer parcel = delivery.slab().slice(0, delivery.length());
        int count = parcel.limit() < HEADER_BYTES ? 0 : parcel.getInt(Freight.HEADER_BYTES);
        int at = HEADER_BYTES;
        for (int done = 0; done < count; done++) {
            int bytes = checkedBytes(from, parcel, at);
            receiver.unpack(from, parcel.getInt(at), delivery.slab(), at + LABEL_BYTES);
            at += labelled(bytes);
        }
        if (count < 1 || at != parcel.limit()) {
            throw malformed(from, parcel);
        }
        peers.meter().enter(outer);
    }

    /** The size of the fragment at a byte of a parcel, if it is whole and just what this rank awaits. */
    private int checkedBytes(int from, ByteBuffer parcel, int at) {
        if (parcel.limit() - at < LABEL_BYTES) {
            throw malformed(from, parcel);
        }
        int fragment = parcel.getInt(at);
        int bytes = parcel.getInt(at + 4);
        int awaited = receiver.awaitedBytes(from, fragment);
        if (awaited == NOT_AWAITED) {
            throw peers.channel()
                    .refuse("fragment " + fragment + " from " + peers.channel().name(from)
                            + ", which it does not await");
        }
        if (bytes != awaited) {
            throw peers.channel()
                    .refuse("fragment " + fragment + " from " + peers.channel().name(from) + " with " + bytes
                            + " bytes, not " + awaited);
        }
        if (parcel.limit() - at < labelled(bytes)) {
            throw malformed(from, parcel);
        }
        return bytes;
    }

    private RankFailureException malformed(int from, ByteBuffer parcel) {
        return peers.channel()
                .refuse(parcel.limit() + " bytes from " + peers.channel().name(from)
                        + " that are not the fragments that they list");
    }
}
