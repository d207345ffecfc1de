package dev.cairn.session.internal.restart;

import dev.cairn.api.Phase;
import dev.cairn.api.Progress;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.internal.exchange.Courier;
import dev.cairn.session.internal.exchange.Debts;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.plan.Coverage;
import dev.cairn.session.internal.plan.Fragment;
import dev.cairn.session.internal.plan.Holding;
import dev.cairn.session.internal.report.ProgressGauge;
import dev.cairn.session.internal.safeguard.Claims;
import dev.cairn.storage.internal.codec.ChunkCodec;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.ChunkRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads and checks this rank's chunks, fills its own arrays from them, and sends on what other ranks want. */
final class ChunkReader implements Courier.Receiver {
    /** Small chunks are read this many bytes at a time, which stay in the cache until they are copied. */
    private static final int READ_BYTES = 256 << 10;

    private final Source source;
    private final List<Target> targets;
    private final Peers peers;
    private final boolean holesAreZero;
    private final ReadPlan plan;
    private final Debts toReceive;
    private final Courier courier;
    private final int[] tagOfRank;
    private final BitSet received = new BitSet();
    private final BitSet touched = new BitSet();
    private final boolean countsMasks;
    private Claims claims = new Claims();

    /** Collective: plans the reading, and changes no array. */
    ChunkReader(Source source, List<Target> targets, Scope scope, Peers peers) {
        this.source = source;
        this.targets = targets;
        holesAreZero = scope == Scope.WANTED_OR_ZERO;
        countsMasks = scope == Scope.EVERY_CHUNK;
        this.peers = peers;
        peers.meter().enter(Phase.PLAN);
        plan = ReadPlan.make(source, targets, scope, peers.collectives());
        toReceive = Debts.toHolders(plan.holders(), peers);
        courier = new Courier(
                peers,
                IntStream.range(0, plan.holders().length)
                        .filter(number -> plan.holders()[number] != peers.rank())
                        .map(this::bytesOf),
                this);
        // No array changes, and no parcel leaves, until every rank has a plan and room to receive.
        tagOfRank = peers.collectives().allGather(new Encoder().number(courier.tag())).stream()
                .mapToInt(Decoder::integer)
                .toArray();
    }

    /** As {@link #read()}, and counts the cells that were taken from this rank's chunks. */
    void read(Claims into) {
        claims = into;
        read();
    }

    /** Collective. When it returns, all ranks have read and checked everything. */
    void read() {
        peers.pool().scoped(this::readShare);
        peers.collectives().any(false);
    }

    private void readShare() {
        peers.meter().enter(Phase.PACK);
        if (holesAreZero) {
            touched.set(0, plan.fragments().size());
            wipe();
        }
        List<ReadPlan.Read> reads = plan.reads();
        ProgressGauge progress = peers.gauge(
                Progress.Kind.LOAD,
                reads.stream()
                        .mapToLong(read -> SlabPool.padded(read.chunk().length()))
                        .sum());
        for (int from = 0, to = 0; from < reads.size(); from = to) {
            long start = reads.get(from).chunk().address();
            long end = start;
            // Counted as expanded, since the parcels of a batch hold on to all of its cells.
            long bytes = 0;
            do {
                bytes += expandedBytes(reads.get(to));
                end += SlabPool.padded(reads.get(to++).chunk().length());
            } while (to < reads.size()
                    && reads.get(to).chunk().address() == end
                    && bytes + expandedBytes(reads.get(to)) <= READ_BYTES);
            readBatch(reads.subList(from, to), start, (int) (end - start));
            progress.advance(end - start);
            courier.poll();
        }
        while (!toReceive.isEmpty() || courier.isSending()) {
            courier.await(() -> false, toReceive::ranks);
        }
        courier.expectNoMore();
    }

    private int expandedBytes(ReadPlan.Read read) {
        return SlabPool.padded(source.grid(read.chunk().array()).storedBytes());
    }

    private void readBatch(List<ReadPlan.Read> batch, long start, int bytes) {
        Slab stored = peers.pool().take(bytes);
        List<Slab> taken = new ArrayList<>(List.of(stored));
        peers.meter().enter(Phase.WRITE);
        source.read(batch.stream().map(ReadPlan.Read::chunk).toList(), stored);
        peers.meter().enter(Phase.PACK);
        Map<Integer, List<Courier.Item>> parcels = new HashMap<>();
        for (ReadPlan.Read read : batch) {
            ChunkRecord chunk = read.chunk();
            ChunkGrid grid = source.grid(chunk.array());
            int storedAt = (int) (chunk.address() - start);
            source.check(chunk, stored.slice(storedAt, chunk.length()));
            int cellBytes = chunk.length() - grid.maskBytes();
            long inMask = 0;
            if (grid.maskBytes() > 0 && !holesAreZero) {
                BitSet written = BitSet.valueOf(stored.slice(storedAt + cellBytes, grid.maskBytes()));
                ReadPlan.checkWritten(source, new ChunkKey(chunk.array(), chunk.chunk()), read.shares(), written);
                inMask = written.cardinality();
            }
            long wanted = Coverage.count(read.shares(), grid, chunk.chunk());
            claims.addCells(chunk.array(), inMask > 0 ? Math.min(wanted, inMask) : wanted, countsMasks ? inMask : 0);
            boolean expands = grid.isCompressed() && !read.shares().isEmpty();
            Slab slab = expands ? expand(chunk, stored.slice(storedAt, cellBytes), taken) : stored;
            int offset = expands ? 0 : storedAt;
            int width = grid.type().bytes();
            for (Holding.Share share : read.shares()) {
                Selection selection = share.selection();
                Strided inChunk = selection.inChunk(grid, offset / width);
                if (share.rank() == peers.rank()) {
                    fill(share.fragment(), slab, inChunk);
                } else {
                    parcels.computeIfAbsent(share.rank(), rank -> new ArrayList<>())
                            .add(new Courier.Item(
                                    share.fragment(),
                                    selection.cells() * width,
                                    (parcel, at) -> CellCopy.pack(
                                            slab.as(grid.type()),
                                            inChunk,
                                            parcel,
                                            selection.packed(at / width),
                                            selection.size(),
                                            false)));
                }
            }
        }
        parcels.forEach((to, items) -> courier.send(to, tagOfRank[to], items));
        taken.forEach(peers.pool()::give);
    }

    private Slab expand(ChunkRecord chunk, ByteBuffer stored, List<Slab> taken) {
        ChunkGrid grid = source.grid(chunk.array());
        int bytes = grid.cellBytes();
        Slab cells = peers.pool().take(bytes);
        Slab scratch = peers.pool().take(bytes);
        if (!ChunkCodec.expand(
                grid.compression(), grid.type().bytes(), stored, scratch.slice(0, bytes), cells.slice(0, bytes))) {
            throw CheckpointFile.damage(source.path(), grid.describe(chunk.chunk()) + " does not expand to its cells");
        }
        peers.pool().give(scratch);
        taken.add(cells);
        return cells;
    }

    @Override
    public int awaitedBytes(int from, int number) {
        boolean due = number >= 0 && number < plan.holders().length && plan.holders()[number] == from;
        return due && from != peers.rank() && !received.get(number) ? bytesOf(number) : Courier.NOT_AWAITED;
    }

    private int bytesOf(int number) {
        Fragment fragment = plan.fragments().get(number);
        return fragment.selection().cells() * typeOf(fragment).bytes();
    }

    @Override
    public void unpack(int from, int number, Slab parcel, int offset) {
        received.set(number);
        Fragment fragment = plan.fragments().get(number);
        fill(
                number,
                parcel,
                fragment.selection().packed(offset / typeOf(fragment).bytes()));
        toReceive.settle(from);
    }

    private void fill(int number, Slab slab, Strided inSlab) {
        Fragment fragment = plan.fragments().get(number);
        touched.set(number);
        CellCopy.unpack(
                slab,
                inSlab,
                typeOf(fragment),
                targets.get(fragment.piece()).cells(),
                fragment.memory(),
                fragment.selection().size());
    }

    private ElementType typeOf(Fragment fragment) {
        return source.grid(fragment.key().array()).type();
    }

    /** Zeroes every cell that was filled, so that nothing of a damaged checkpoint stays. */
    void wipe() {
        Slab zero = new Slab(ByteBuffer.allocate(Long.BYTES));
        for (int number : touched.stream().toArray()) {
            fill(
                    number,
                    zero,
                    new Strided(
                            0, new long[plan.fragments().get(number).selection().size().length], -1, new int[0]));
        }
    }
}
