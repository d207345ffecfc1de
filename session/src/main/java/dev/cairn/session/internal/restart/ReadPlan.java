package dev.cairn.session.internal.restart;

import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.mpi.internal.Mail;
import dev.cairn.session.internal.exchange.Negotiation;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.plan.Election;
import dev.cairn.session.internal.plan.Fragment;
import dev.cairn.session.internal.plan.Holding;
import dev.cairn.session.internal.plan.Splitter;
import dev.cairn.storage.internal.format.ChunkRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/**
 * This rank's part of a load. Each chunk has one reader, so the file is read once whatever the decomposition.
 *
 * @param holders for each fragment, the rank that reads its chunk
 * @param reads the chunks that this rank reads, in the order of the file
 */
record ReadPlan(List<Fragment> fragments, int[] holders, List<Read> reads) {
    /** A chunk that nobody wants has no shares, and is read only to be checked. */
    record Read(ChunkRecord chunk, List<Holding.Share> shares) {}

    /** Chunks that nobody wants are dealt in runs of this many bytes of the file, which keeps their reads large. */
    private static final long UNWANTED_RUN_BYTES = 4 << 20;

    /** Collective. */
    static ReadPlan make(Source source, List<Target> targets, Scope scope, Collectives collectives) {
        Splitter splitter = new Splitter(false);
        for (int piece = 0; piece < targets.size(); piece++) {
            Target target = targets.get(piece);
            splitter.add(piece, target.placement(), target.array(), source.grid(target.array()));
        }
        List<Fragment> fragments = splitter.fragments();
        Negotiation negotiation = new Negotiation(collectives, fragments);
        List<Election.Seat> seats = negotiation.elect(source::directoryOf);
        List<Holding> holdings = negotiation.announce(seats);
        if (scope == Scope.WANTED_OR_ZERO) {
            holdings.removeIf(holding -> source.find(holding.key()) == null);
        }

        Mail records = new Mail();
        for (Election.Seat seat : seats) {
            ChunkRecord chunk = source.find(seat.key());
            if (chunk != null) {
                chunk.encode(records.to(seat.holder()).flag(true));
            }
        }
        if (scope == Scope.EVERY_CHUNK) {
            dealUnwanted(source, seats, records, collectives.size());
        }
        List<Read> reads = new ArrayList<>();
        // The wanted chunks come in the order of the holdings, less those that were never written.
        int[] next = {0};
        collectives.route(records, (in, rank) -> {
            boolean wanted = in.flag();
            ChunkRecord chunk = ChunkRecord.decode(in);
            if (!wanted) {
                reads.add(new Read(chunk, List.of()));
            } else if (next[0] < holdings.size()
                    && holdings.get(next[0]).key().equals(new ChunkKey(chunk.array(), chunk.chunk()))) {
                reads.add(new Read(chunk, holdings.get(next[0]++).shares()));
            }
        });
        if (next[0] < holdings.size()) {
            checkWritten(
                    source, holdings.get(next[0]).key(), holdings.get(next[0]).shares(), new BitSet());
        }
        reads.sort(Comparator.comparingLong(read -> read.chunk().address()));
        return new ReadPlan(fragments, negotiation.holders(), reads);
    }

    private static void dealUnwanted(Source source, List<Election.Seat> seats, Mail records, int ranks) {
        int seat = 0;
        for (Iterator<ChunkRecord> own = source.ownChunks().iterator(); own.hasNext(); ) {
            ChunkRecord chunk = own.next();
            ChunkKey key = new ChunkKey(chunk.array(), chunk.chunk());
            while (seat < seats.size() && seats.get(seat).key().compareTo(key) < 0) {
                seat++;
            }
            if (seat == seats.size() || !seats.get(seat).key().equals(key)) {
                chunk.encode(records.to((int) (chunk.address() / UNWANTED_RUN_BYTES % ranks))
                        .flag(false));
            }
        }
    }

    /** Refuses a wish for a cell of a sparse array that no piece owned. */
    static void checkWritten(Source source, ChunkKey key, List<Holding.Share> shares, BitSet written) {
        ChunkGrid grid = source.grid(key.array());
        for (Holding.Share share : shares) {
            BitSet missing = share.selection().mark(grid, new BitSet());
            missing.andNot(written);
            if (!missing.isEmpty()) {
                throw new SchemaException("The cell "
                        + Arrays.toString(grid.coordinates(key.chunk(), missing.nextSetBit(0)))
                        + " of the sparse array " + grid.array().path() + ", which " + RankNames.of(share.rank())
                        + " asks for, was never written in " + source
                        + ". Ask only for stored pieces, or let load(Class) create them");
            }
        }
    }
}
