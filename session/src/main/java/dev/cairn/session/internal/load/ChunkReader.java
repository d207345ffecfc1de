package dev.cairn.session.internal.load;

import dev.cairn.api.Phase;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.FragmentExchange;
import dev.cairn.session.internal.exchange.PendingFragments;
import dev.cairn.session.internal.plan.Claims;
import dev.cairn.session.internal.plan.Coverage;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.session.internal.plan.PieceCells;
import dev.cairn.session.internal.plan.Table;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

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
    private final PieceCells cells;
    private final Scope scope;
    private final CheckedChunks checked;
    private final CallContext context;
    private final Fragments local;
    private final Fragments assigned;
    private final List<CellSource.Read> reads;
    private final PendingFragments toReceive;
    private final FragmentExchange exchange;
    private final Map<Integer, Integer> tags = new HashMap<>();
    /** The local fragments that have been filled. */
    private final boolean[] touched;

    /** Collective: plans the reading, and changes no array. */
    public ChunkReader(
            CellSource source, List<Target> targets, Scope scope, CheckedChunks checked, CallContext context) {
        this.checked = checked;
        this.source = source;
        cells = new PieceCells(targets.size());
        for (int piece = 0; piece < targets.size(); piece++) {
            cells.set(piece, targets.get(piece).cells(), targets.get(piece).placement());
        }
        this.scope = scope;
        this.context = context;
        context.meter().enter(Phase.PLAN);
        Collectives ranks = context.collectives();
        local = Target.split(targets, source);
        touched = new boolean[local.size()];
        Claims claims = new Claims(ranks.route(local.claims(source::indexRankOf)), ranks.size());
        List<CellSource.Read> located = locate(claims, null);
        FileRanges ranges = FileRanges.insteadOf(located, source, context);
        reads = ranges == null ? located : locate(claims, ranges);
        local.takeOwners(ranks.route(claims.answers()));
        toReceive = new PendingFragments(local, source::grid, context);
        exchange = new FragmentExchange(context, toReceive.sizes(), this);
        assigned = local.assigned(
                ranks.route(describeWithTag()), ranks.rank(), (in, from) -> tags.put(from, in.integer()));
        findRows();
        // No array changes, and no cell leaves, until every rank has a plan and room to receive.
        ranks.any(false);
    }

    private Outbox describeWithTag() {
        Outbox outbox = new Outbox();
        BitSet owners = toReceive.ranks();
        for (int owner = owners.nextSetBit(0); owner >= 0; owner = owners.nextSetBit(owner + 1)) {
            outbox.to(owner).number(exchange.tag());
        }
        return local.describeToOwners(outbox, context.rank());
    }

    /**
     * Collective. The index ranks tell the owners where their chunks are, and deal out those that are only to be checked.
     *
     * @param ranges if not null, they choose the owners anew
     */
    private List<CellSource.Read> locate(Claims claims, @Nullable FileRanges ranges) {
        Outbox outbox = new Outbox();
        for (int row = 0; row < claims.size(); row = claims.endOfChunk(row)) {
            long[] locator = source.locate(claims.array(row), claims.chunk(row));
            if (locator != null) {
                if (ranges != null) {
                    claims.setOwner(row, ranges.readerOf(locator));
                }
                checked.add(source.grid(claims.array(row)), claims.array(row), claims.chunk(row));
                outbox.to(claims.owner(row))
                        .number(claims.array(row))
                        .number(claims.chunk(row))
                        .numbers(locator);
            }
        }
        if (scope == Scope.EVERY_CHUNK) {
            Table.Cursor wanted = claims.cursor();
            source.forEachOwnChunk(
                    (array, chunk) -> wanted.find(array, chunk) < 0 && !checked.has(array, chunk),
                    (chunk, rank) -> outbox.to(ranges == null ? rank : ranges.readerOf(chunk.locator()))
                            .number(chunk.array())
                            .number(chunk.chunk())
                            .numbers(chunk.locator()));
        }
        List<CellSource.Read> own = new ArrayList<>();
        context.collectives()
                .route(outbox, (in, rank) -> own.add(new CellSource.Read(in.integer(), in.number(), in.numbers(), -1)));
        return own;
    }

    /** Gives each read its chunk's first assigned row as a ticket. */
    private void findRows() {
        BitSet found = new BitSet();
        Table.Cursor rows = assigned.cursor();
        for (int number = 0; number < reads.size(); number++) {
            CellSource.Read read = reads.get(number);
            int row = rows.find(read.array(), read.chunk());
            if (row >= 0) {
                reads.set(number, new CellSource.Read(read.array(), read.chunk(), read.locator(), row));
                found.set(row, assigned.endOfChunk(row));
            }
        }
        if (found.nextClearBit(0) < assigned.size()) {
            checkWritten(found.nextClearBit(0), new BitSet());
        }
    }

    /** Refuses a request for a cell of a sparse array that no piece owned. */
    private void checkWritten(int start, BitSet written) {
        ChunkGrid grid = source.grid(assigned.array(start));
        for (int row = start, end = assigned.endOfChunk(start); row < end && scope != Scope.WANTED_OR_ZERO; row++) {
            BitSet missing = assigned.selection(row, grid).mark(grid, new BitSet());
            missing.andNot(written);
            if (!missing.isEmpty()) {
                throw new SchemaException("The cell "
                        + Arrays.toString(grid.coordinates(assigned.chunk(row), missing.nextSetBit(0)))
                        + " of the sparse array "
                        + grid.array().path() + ", which " + context.channel().name(assigned.peer(row))
                        + " asks for, was never written in " + source
                        + ". Ask only for stored pieces, or let load(Class) create them");
            }
        }
    }

    /** Collective. When it returns, all ranks have read and checked everything. It counts what was taken from this rank's chunks. */
    public void read(LoadedState counts) {
        context.meter().enter(Phase.PACK);
        if (scope == Scope.WANTED_OR_ZERO) {
            Arrays.fill(touched, true);
            wipe();
        }
        context.pool().scoped(() -> {
            ReadAhead.read(source, reads, cells.doubtful(), context, chunks -> distribute(chunks, counts));
            while (!toReceive.isEmpty() || exchange.isSending()) {
                exchange.await(() -> false, toReceive::ranks);
            }
            exchange.expectNoMore();
        });
        context.collectives().any(false);
    }

    /** On any thread: fills this rank's arrays, and packs for the others. Returns the rest, which is for the call's thread. */
    private ReadAhead.Rest distribute(List<CellSource.Decoded> chunks, LoadedState counts) {
        Map<Integer, List<FragmentExchange.Item>> outgoing = new HashMap<>();
        List<Runnable> sends = new ArrayList<>();
        long bytes = 0;
        for (CellSource.Decoded chunk : chunks) {
            BitSet written = chunk.mask() == null ? null : BitSet.valueOf(chunk.mask());
            count(chunk.read(), written, counts);
            if (chunk.read().ticket() >= 0) {
                if (written != null) {
                    checkWritten(chunk.read().ticket(), written);
                }
                distribute(chunk, outgoing);
            }
        }
        for (Map.Entry<Integer, List<FragmentExchange.Item>> items : outgoing.entrySet()) {
            for (FragmentExchange.Item item : items.getValue()) {
                bytes += item.bytes();
            }
            int to = items.getKey();
            int tag = Objects.requireNonNull(tags.get(to));
            exchange.pack(items.getValue(), parcel -> sends.add(() -> exchange.send(to, tag, parcel)));
        }
        Runnable rest = () -> {
            sends.forEach(Runnable::run);
            exchange.poll();
        };
        return new ReadAhead.Rest(rest, bytes);
    }

    private void count(CellSource.Read read, @Nullable BitSet written, LoadedState counts) {
        long wanted = read.ticket() < 0 ? 0 : Coverage.count(assigned, read.ticket(), source.grid(read.array()));
        long stored = written == null ? 0 : written.cardinality();
        synchronized (this) {
            counts.addCells(
                    read.array(),
                    written == null ? wanted : Math.min(wanted, stored),
                    scope == Scope.EVERY_CHUNK ? stored : 0);
        }
    }

    private void distribute(CellSource.Decoded chunk, Map<Integer, List<FragmentExchange.Item>> outgoing) {
        int start = chunk.read().ticket();
        ChunkGrid grid = source.grid(chunk.read().array());
        int width = grid.type().bytes();

        for (int row = start, end = assigned.endOfChunk(start); row < end; row++) {
            Selection selection = assigned.selection(row, grid);
            Strided inChunk = selection.inChunk(grid, chunk.offset() / width);
            if (assigned.peer(row) == context.rank()) {
                fill(assigned.number(row), selection, chunk.slab(), inChunk);
            } else {
                ObjIntConsumer<Slab> packer = (message, at) -> CellCopy.pack(
                        chunk.slab().as(grid.type()),
                        inChunk,
                        message,
                        selection.packed(at / width),
                        selection.size(),
                        false);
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

        touched[row] = true;
        ElementType type = source.grid(local.array(row)).type();
        CellCopy.unpack(
                slab,
                inSlab,
                type,
                Objects.requireNonNull(cells.of(local, row)),
                cells.placeOf(local, row),
                selection.size());
    }

    /** Zeroes every cell that was filled, so that nothing of a damaged checkpoint stays. */
    void wipe() {
        Slab zero = new Slab(ByteBuffer.allocate(Long.BYTES));
        for (int row = 0; row < touched.length; row++) {
            if (touched[row]) {
                Selection selection = local.selection(row, source.grid(local.array(row)));
                fill(row, selection, zero, new Strided(0, new long[selection.size().length], -1, Strided.NO_ROWS));
            }
        }
    }
}
