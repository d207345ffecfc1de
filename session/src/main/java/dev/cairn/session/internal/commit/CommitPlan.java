package dev.cairn.session.internal.commit;

import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Placer;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.exchange.Negotiation;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.plan.Coverage;
import dev.cairn.session.internal.plan.Directories;
import dev.cairn.session.internal.plan.Election;
import dev.cairn.session.internal.plan.Fragment;
import dev.cairn.session.internal.plan.Holding;
import dev.cairn.session.internal.plan.Splitter;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.Contribution;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.StoredArray;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * This rank's part of the layout of a checkpoint.
 *
 * @param placements one for each contribution
 * @param holders for each fragment, the rank that writes its chunk
 * @param holdings the chunks that this rank writes; those that are not compressed, back to back from {@code extentStart}
 * @param dataEnd the aligned end of those extents
 */
record CommitPlan(
        Geometry geometry,
        RowPlaces rows,
        List<StoredArray> arrays,
        List<ChunkGrid> grids,
        Directories directories,
        List<Placement> placements,
        List<Fragment> fragments,
        int[] holders,
        List<Holding> holdings,
        long extentStart,
        long dataEnd) {

    /** Collective: the first pass. It looks at no cell. */
    static CommitPlan make(Geometry geometry, Contents contents, Collectives collectives, Layout layout) {
        RowPlaces rows = RowPlaces.agree(geometry, collectives);
        List<Contribution> pieces = rows.apply(contents).arrays();
        List<Placement> placements = new ArrayList<>(pieces.size());
        Schema schema = new Schema();
        Placer placer = new Placer();
        for (Contribution piece : pieces) {
            Placement placement = placer.place(piece.path(), piece.traits(), piece.region(), piece.dimensions());
            placements.add(placement);
            schema.add(piece, placement, collectives.rank());
        }
        List<Schema.Agreed> agreed = schema.agree(collectives, layout.compression());
        List<StoredArray> arrays = agreed.stream().map(Schema.Agreed::stored).toList();
        List<ChunkGrid> grids = arrays.stream()
                .map(array -> new ChunkGrid(array.description(), array.chunk()))
                .toList();
        Directories directories =
                new Directories(agreed.stream().map(Schema.Agreed::range).toList(), collectives.size());
        List<Fragment> fragments = split(pieces, placements, agreed, grids, collectives.rank());

        Negotiation negotiation = new Negotiation(collectives, fragments);
        List<Election.Seat> seats = negotiation.elect(directories::rankOf);
        Coverage.checkChunks(seats, grids, directories, collectives.rank());
        List<Holding> holdings = negotiation.announce(seats);
        long start = collectives.rank() == 0 ? Header.END : 0;
        long bytes = start;
        for (Holding holding : holdings) {
            ChunkGrid grid = grids.get(holding.key().array());
            Coverage.checkCells(holding, grid);
            bytes = Math.addExact(bytes, grid.isCompressed() ? 0 : SlabPool.padded(grid.storedBytes()));
        }
        Collectives.Sums extents =
                collectives.sums(Map.of("", layout.alignment().up(bytes)));
        return new CommitPlan(
                geometry,
                rows,
                arrays,
                grids,
                directories,
                placements,
                fragments,
                negotiation.holders(),
                holdings,
                start + extents.below().getOrDefault("", 0L),
                extents.total().getOrDefault("", 0L));
    }

    private static List<Fragment> split(
            List<Contribution> pieces,
            List<Placement> placements,
            List<Schema.Agreed> agreed,
            List<ChunkGrid> grids,
            int rank) {
        Map<String, Integer> numbers = new HashMap<>();
        grids.forEach(grid -> numbers.put(grid.array().path(), numbers.size()));
        Splitter splitter = new Splitter(true);
        BitSet seen = new BitSet();
        for (int piece = 0; piece < pieces.size(); piece++) {
            int array = Objects.requireNonNull(numbers.get(pieces.get(piece).path()));
            if (!pieces.get(piece).traits().replicated()
                    || (agreed.get(array).firstHolder() == rank && !seen.get(array))) {
                splitter.add(piece, placements.get(piece), array, grids.get(array));
            }
            seen.set(array);
        }
        return splitter.fragments();
    }

    boolean compressesAny() {
        return grids.stream().anyMatch(ChunkGrid::isCompressed);
    }

    ChunkGrid gridOf(ChunkKey key) {
        return grids.get(key.array());
    }
}
