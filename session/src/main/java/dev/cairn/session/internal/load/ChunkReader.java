package dev.cairn.session.internal.load;

import dev.cairn.api.Phase;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.ChunkAssignment;
import dev.cairn.session.internal.exchange.FragmentExchange;
import dev.cairn.session.internal.exchange.PendingFragments;
import dev.cairn.session.internal.plan.Claims;
import dev.cairn.session.internal.plan.Coverage;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/**
 * Reads the chunks that this rank owns, fills its own arrays from them, and sends on what other ranks want. Each chunk has
 * one reader, so the source is read once whatever the decomposition.
 */
public final class ChunkReader implements FragmentExchange.Receiver {
    /** What a load reads beside the cells that are wanted. */
    public enum Scope {
        /** Nothing; a wanted cell that was never written is an error. */
        WANTED,
        /** Every other chunk too, to check it. */
        EVERY_CHUNK,
        /** Nothing, and a cell that was never written is zero. Only for a load on one rank. */
        WANTED_OR_ZERO
    }

    private final CellSource source;
    private final List<Target> targets;
    private final Scope scope;
    private final CheckedChunks checked;
    private final CallContext context;
    private final Fragments local;
    private final Fragments assigned;
    private final List<CellSource.Read> reads;
    private final PendingFragments toReceive;
    private final FragmentExchange exchange;
    private final int[] tagOfRank;
    /** The local fragments that have been filled. */
    private final BitSet touched = new BitSet();

    /** Collective: plans the reading, and changes no array. */
    public ChunkReader(
            CellSource source, List<Target> targets, Scope scope, CheckedChunks checked, CallContext context) {
        this.checked = checked;
        this.source = source;
        this.targets = targets;
        this.scope = scope;
        this.context = context;
        context.meter().enter(Phase.PLAN);
        Collectives ranks = context.collectives();
        local = Target.split(targets, source);
        ChunkAssignment assignment = ChunkAssignment.make(local, source::indexRankOf, ranks);
        assigned = assignment.assigned();
        reads = readsFrom(ranks.route(locate(assignment.claims())));
        toReceive = new PendingFragments(local, source::grid, context);
        exchange = new FragmentExchange(context, toReceive.sizes(), this);
        // No array changes, and no cell leaves, until every rank has a plan and room to receive.
        tagOfRank = ranks.allGather(new Encoder().number(exchange.tag())).stream()
                .mapToInt(Decoder::integer)
                .toArray();
    }

    /** On the index ranks: tells the owners where their chunks are, and deals out those that are only to be checked. */
    private Outbox locate(Claims claims) {
        Outbox outbox = new Outbox();
        for (int row = 0; row < claims.size(); row = claims.endOfChunk(row)) {
            long[] locator = source.locate(claims.array(row), claims.chunk(row));
            if (locator != null) {
                checked.add(source.grid(claims.array(row)), claims.array(row), claims.chunk(row));
                outbox.to(claims.owner(row))
                        .number(claims.array(row))
                        .number(claims.chunk(row))
                        .numbers(locator);
            }
        }
        if (scope == Scope.EVERY_CHUNK) {
            source.forEachOwnChunk((chunk, rank) -> {
                if (claims.find(chunk.array(), chunk.chunk()) < 0 && !checked.has(chunk.array(), chunk.chunk())) {
                    outbox.to(rank).number(chunk.array()).number(chunk.chunk()).numbers(chunk.locator());
                }
            });
        }
        return outbox;
    }

    /** The ticket of each is its chunk's first assigned row. */
    private List<CellSource.Read> readsFrom(List<Message> located) {
        List<CellSource.Read> all = new ArrayList<>();
        BitSet found = new BitSet();
        Message.forEachRecord(located, (in, rank) -> {
            int array = in.integer();
            long chunk = in.number();
            int row = assigned.find(array, chunk);
            all.add(new CellSource.Read(array, chunk, in.numbers(), row));
            if (row >= 0) {
                found.set(row, assigned.endOfChunk(row));
            }
        });
        if (found.nextClearBit(0) < assigned.size()) {
            checkWritten(found.nextClearBit(0), new BitSet());
        }
        return all;
    }

    /** Refuses a request for a cell of a sparse array that no piece owned. */
    private void checkWritten(int start, BitSet written) {
        ChunkGrid grid = source.grid(assigned.array(start));
        for (int row = start, end = assigned.endOfChunk(start); row < end && scope != Scope.WANTED_OR_ZERO; row++) {
            BitSet missing = assigned.selection(row, grid).mark(grid, new BitSet());
            missing.andNot(written);
            if (!missing.isEmpty()) {
                throw new SchemaException(
                        "The cell " + Arrays.toString(grid.coordinates(assigned.chunk(row), missing.nextSetBit(0)))
                                + " of the sparse array "
                                + grid.array().path() + ", which " + RankNames.of(assigned.peer(row))
                                + " asks for, was never written in " + source
                                + ". Ask only for stored pieces, or let load(Class) create them");
            }
        }
    }

    /** Collective. When it returns, all ranks have read and checked everything. It counts what was taken from this rank's chunks. */
    public void read(LoadedState counts) {
        context.meter().enter(Phase.PACK);
        if (scope == Scope.WANTED_OR_ZERO) {
            touched.set(0, local.size());
            wipe();
        }
        context.pool().scoped(() -> {
            source.read(reads, context.forReading(), chunks -> {
                Map<Integer, List<FragmentExchange.Item>> outgoing = new HashMap<>();
                chunks.forEach(chunk -> distribute(chunk, counts, outgoing));
                outgoing.forEach((to, items) -> exchange.send(to, tagOfRank[to], items));
                exchange.poll();
            });
            while (!toReceive.isEmpty() || exchange.isSending()) {
                exchange.await(() -> false, toReceive::ranks);
            }
            exchange.expectNoMore();
        });
        context.collectives().any(false);
    }

    private void distribute(
            CellSource.Decoded chunk, LoadedState counts, Map<Integer, List<FragmentExchange.Item>> outgoing) {
        int start = chunk.read().ticket();
        ChunkGrid grid = source.grid(chunk.read().array());
        long wanted = start < 0 ? 0 : Coverage.count(assigned, start, grid);
        BitSet written = chunk.mask() == null ? null : BitSet.valueOf(chunk.mask());
        long stored = written == null ? 0 : written.cardinality();
        counts.addCells(
                chunk.read().array(),
                written == null ? wanted : Math.min(wanted, stored),
                scope == Scope.EVERY_CHUNK ? stored : 0);
        if (start < 0) {
            return;
        }
        if (written != null) {
            checkWritten(start, written);
        }
        int width = grid.type().bytes();
        Cells cells = chunk.slab().as(grid.type());
        for (int row = start, end = assigned.endOfChunk(start); row < end; row++) {
            Selection selection = assigned.selection(row, grid);
            Strided inChunk = selection.inChunk(grid, chunk.offset() / width);
            if (assigned.peer(row) == context.rank()) {
                fill(assigned.number(row), selection, chunk.slab(), inChunk);
            } else {
                ObjIntConsumer<Slab> packer = (message, at) ->
                        CellCopy.pack(cells, inChunk, message, selection.packed(at / width), selection.size(), false);
                outgoing.computeIfAbsent(assigned.peer(row), rank -> new ArrayList<>())
                        .add(new FragmentExchange.Item(assigned.number(row), selection.cells() * width, packer));
            }
        }
    }

    @Override
    public int awaitedBytes(int from, int row) {
        return toReceive.has(row, from) ? toReceive.bytesOf(row) : FragmentExchange.NOT_AWAITED;
    }

    @Override
    public void unpack(int from, int row, Slab message, int offset) {
        ChunkGrid grid = source.grid(local.array(row));
        Selection selection = local.selection(row, grid);
        fill(row, selection, message, selection.packed(offset / grid.type().bytes()));
        toReceive.settle(row);
    }

    private void fill(int row, Selection selection, Slab slab, Strided inSlab) {
        Target target = targets.get(local.piece(row));
        touched.set(row);
        Strided inMemory = local.inMemory(row, target.placement());
        CellCopy.unpack(slab, inSlab, source.grid(target.array()).type(), target.cells(), inMemory, selection.size());
    }

    /** Zeroes every cell that was filled, so that nothing of a damaged checkpoint stays. */
    void wipe() {
        Slab zero = new Slab(ByteBuffer.allocate(Long.BYTES));
        for (int row : touched.stream().toArray()) {
            Selection selection = local.selection(row, source.grid(local.array(row)));
            fill(row, selection, zero, new Strided(0, new long[selection.size().length], -1, Strided.NO_ROWS));
        }
    }
}
