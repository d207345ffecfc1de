package dev.cairn.session.internal.commit;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Message;
import dev.cairn.session.internal.agreement.Topics;
import dev.cairn.session.internal.exchange.Courier;
import dev.cairn.session.internal.exchange.Debts;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.plan.Holding;
import dev.cairn.storage.internal.format.ChunkRecord;
import dev.cairn.storage.internal.io.OpenFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The second pass on one rank. It puts its chunks together round by round and hands them on. Fragments
 * travel only when their owner asks, a few rounds ahead, so a fast rank cannot flood a slow one.
 */
final class ChunkWriter implements Courier.Receiver {
    private static final int ROUNDS_AHEAD = 4;

    /** Where the chunks of this rank went, and the aligned end of those of all ranks. */
    record Written(List<ChunkRecord> chunks, long end) {}

    private record Awaited(Round round, Round.Slot slot, Selection selection) {}

    private final CommitPlan plan;
    private final Sources sources;
    private final Peers peers;

    private final Courier courier;
    private final Debts toSend;
    private final Debts toReceive;
    private final Map<Long, Awaited> awaited = new HashMap<>();
    private final BitSet sent = new BitSet();
    private final Deque<Message> requests = new ArrayDeque<>();
    private final Extents extents;
    private final CompressedExtents compressed;

    ChunkWriter(CommitPlan plan, Layout layout, Sources sources, Peers peers, OpenFile file) {
        this.plan = plan;
        this.sources = sources;
        this.peers = peers;

        courier = new Courier(
                peers,
                plan.holdings().stream()
                        .flatMapToInt(holding -> holding.shares().stream()
                                .filter(share -> share.rank() != peers.rank())
                                .mapToInt(share -> share.selection().cells()
                                        * plan.gridOf(holding.key()).type().bytes())),
                this);
        toSend = Debts.toHolders(plan.holders(), peers);
        toReceive = new Debts(peers.size());
        extents = new Extents(plan, peers, file);
        compressed = new CompressedExtents(plan, layout, peers, courier, extents);
    }

    /** Collective. */
    Written write() {
        return peers.pool().scoped(this::writeAll);
    }

    private Written writeAll() {
        try (compressed) {
            assemble();
            courier.expectNoMore();
            return new Written(extents.written(), plan.compressesAny() ? compressed.finish() : plan.dataEnd());
        }
    }

    private void assemble() {
        peers.meter().enter(Phase.PACK);
        Deque<Holding> left = new ArrayDeque<>(writeLazyPieces());
        List<Round> open = new ArrayList<>();
        while (!left.isEmpty() || !open.isEmpty() || !toSend.isEmpty() || courier.isSending()) {
            while (!left.isEmpty() && open.size() < ROUNDS_AHEAD) {
                open.add(openRound(left));
            }
            compressed.poll(false);
            serveRequests();
            Round ready = open.stream().filter(Round::isComplete).findFirst().orElse(null);
            if (ready != null && compressed.hasRoom()) {
                open.remove(ready);
                ready.slots().forEach(slot -> copyOwnShares(ready, slot));
                append(ready);
            } else if (compressed.isBusy()) {
                compressed.poll(true);
            } else if (!toReceive.isEmpty() || !toSend.isEmpty() || courier.isSending()) {
                courier.await(this::hasRequest, () -> {
                    BitSet ranks = (BitSet) toSend.ranks().clone();
                    ranks.or(toReceive.ranks());
                    return ranks;
                });
            }
        }
    }

    /** Writes the chunks that lie within one lazy piece, spools the other lazy fragments, and returns the other chunks. */
    private Collection<Holding> writeLazyPieces() {
        Map<Integer, List<Integer>> lazy = sources.lazyFragments();
        if (lazy.isEmpty()) {
            return plan.holdings();
        }
        Map<ChunkKey, Holding> left = new LinkedHashMap<>();
        plan.holdings().forEach(holding -> left.put(holding.key(), holding));
        Round round = new Round(peers.pool());
        for (Map.Entry<Integer, List<Integer>> piece : lazy.entrySet()) {
            peers.meter().enter(Phase.PREPARE);
            sources.borrow(piece.getKey());
            peers.meter().enter(Phase.PACK);
            for (int fragment : piece.getValue()) {
                ChunkKey key = plan.fragments().get(fragment).key();
                Holding holding = left.get(key);
                if (holding == null || holding.shares().size() > 1) {
                    sources.spool(fragment);
                    continue;
                }
                if (!round.hasRoomFor(plan.gridOf(key))) {
                    append(round);
                    round = new Round(peers.pool());
                }
                Round.Slot slot = round.add(holding, plan.gridOf(key));
                round.reserve();
                copyOwnShares(round, slot);
                left.remove(key);
            }
            sources.giveBack();
            peers.channel().tick();
        }
        append(round);
        return left.values();
    }

    private Round openRound(Deque<Holding> left) {
        Round round = new Round(peers.pool());
        Map<Integer, Encoder> wanted = new HashMap<>();
        while (!left.isEmpty() && round.hasRoomFor(plan.gridOf(left.element().key()))) {
            Holding holding = left.remove();
            Round.Slot slot = round.add(holding, plan.gridOf(holding.key()));
            for (Holding.Share share : holding.shares()) {
                if (share.rank() != peers.rank()) {
                    wanted.computeIfAbsent(share.rank(), rank -> new Encoder().number(courier.tag()))
                            .number(share.fragment());
                    awaited.put(label(share.rank(), share.fragment()), new Awaited(round, slot, share.selection()));
                    toReceive.add(share.rank());
                    round.expect(1);
                }
            }
        }
        wanted.forEach((rank, fragments) -> peers.channel().send(rank, Topics.REQUEST, fragments));
        return round;
    }

    private long label(int rank, int fragment) {
        return (long) fragment * peers.size() + rank;
    }

    private boolean hasRequest() {
        compressed.serve();
        Message request = toSend.isEmpty() ? null : peers.channel().take(Channel.ANY, Topics.REQUEST);
        if (request != null) {
            requests.add(request);
        }
        return !requests.isEmpty();
    }

    private void serveRequests() {
        while (hasRequest()) {
            Message request = requests.remove();
            List<Courier.Item> items = new ArrayList<>();
            Decoder in = request.decoder();
            int tag = in.integer();
            while (in.hasMore()) {
                int fragment = in.integer();
                markSent(request.from(), fragment);
                items.add(new Courier.Item(
                        fragment, sources.bytesOf(fragment), (slab, offset) -> sources.pack(fragment, slab, offset)));
                toSend.settle(request.from());
            }
            courier.send(request.from(), tag, items);
        }
    }

    private void markSent(int to, int fragment) {
        if (fragment < 0 || fragment >= plan.holders().length || plan.holders()[fragment] != to || sent.get(fragment)) {
            throw peers.channel()
                    .refuse("a request for fragment " + fragment + " from "
                            + peers.channel().name(to) + ", which is not due");
        }
        sent.set(fragment);
    }

    @Override
    public int awaitedBytes(int from, int fragment) {
        Awaited target = awaited.get(label(from, fragment));
        return target == null
                ? Courier.NOT_AWAITED
                : target.selection().cells() * target.slot().grid().type().bytes();
    }

    @Override
    public void unpack(int from, int fragment, Slab parcel, int offset) {
        Awaited target = Objects.requireNonNull(awaited.remove(label(from, fragment)));
        ElementType type = target.slot().grid().type();
        Selection selection = target.selection();
        CellCopy.pack(
                parcel.as(type),
                selection.packed(offset / type.bytes()),
                target.round().slab(),
                target.slot().placeOf(selection),
                selection.size(),
                false);
        target.round().expect(-1);
        toReceive.settle(from);
    }

    private void copyOwnShares(Round round, Round.Slot slot) {
        for (Holding.Share share : slot.holding().shares()) {
            if (share.rank() == peers.rank()) {
                sources.copy(share.fragment(), round.slab(), slot.placeOf(share.selection()));
            }
        }
    }

    private void append(Round round) {
        if (round.isCompressed()) {
            compressed.append(round);
        } else {
            extents.append(round);
        }
        peers.channel().tick();
        compressed.serve();
    }
}
