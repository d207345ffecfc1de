package dev.cairn.session.internal.plan;

import dev.cairn.api.LayoutException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.storage.internal.catalog.IndexRanks;
import dev.cairn.storage.internal.catalog.StoredArray;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The arrays that are being planned, merged over all ranks by a reduction. It grows with the arrays, and not with their pieces. */
public final class Schema {
    /** An array whose chunks have been chosen. If it is replicated, the lowest rank that has it writes it. */
    public record Planned(StoredArray stored, ChunkGrid grid, int firstRank, IndexRanks.Range range) {
        static Planned decode(Decoder in) {
            StoredArray stored = StoredArray.decodeWhole(in);
            ChunkGrid grid = ChunkGrid.of(stored.description(), stored.chunk());
            return new Planned(stored, grid, in.integer(), IndexRanks.Range.decode(in));
        }
    }

    private record Entry(ArrayDescription array, @Nullable String decomposition, int firstRank, Footprint footprint) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final int keptArrays;

    Schema(int keptArrays) {
        this.keptArrays = keptArrays;
    }

    void add(PieceShape piece, Placement placement, int rank) {
        List<String> axes = piece.traits().axes();
        if (!axes.isEmpty() && axes.size() != piece.traits().folded(placement.shape()).length) {
            throw new LayoutException(piece.path() + " has the shape " + Arrays.toString(placement.shape())
                    + ", but the axes " + axes + ". Give @Axes one name for each axis of the region");
        }
        Entry known = entries.get(piece.path());
        if (known != null
                && Arrays.equals(known.array().shape(), placement.shape())
                && known.array().traits().equals(piece.traits())) {
            if (!piece.traits().replicated()) {
                known.footprint().add(placement);
            }
            return;
        }
        ArrayDescription array = new ArrayDescription(piece.path(), piece.traits(), placement.shape());
        Footprint footprint = new Footprint(array);
        footprint.add(placement);
        merge(new Entry(array, piece.decomposition(), rank, footprint));
    }

    public void encode(Encoder out) {
        out.list(entries.values(), (to, entry) -> {
            new StoredArray(entry.array(), new long[0], entry.decomposition()).encodeWhole(to);
            entry.footprint().encode(to.number(entry.firstRank()));
        });
    }

    /** Adds what {@link #encode} wrote on higher ranks. */
    public void absorb(Decoder in) {
        for (int left = in.count(); left > 0; left--) {
            StoredArray array = StoredArray.decodeWhole(in);
            merge(new Entry(
                    array.description(),
                    array.decomposition(),
                    in.integer(),
                    Footprint.decode(in, array.description())));
        }
    }

    private void merge(Entry next) {
        Entry known = entries.putIfAbsent(next.array().path(), next);
        if (known == null) {
            if (keptArrays + entries.size() > Limits.ARRAYS) {
                throw new LimitException("The commit has more than the limit of " + Limits.ARRAYS
                        + " arrays. Store patches of one grid as pieces of one array, not under an @Id each");
            }
        } else if (!Arrays.equals(known.array().shape(), next.array().shape())) {
            throw disagreement("shape", known, next, array -> Arrays.toString(array.shape()));
        } else if (!known.array().traits().equals(next.array().traits())) {
            throw disagreement("type", known, next, array -> array.traits().toString());
        } else if (!known.array().traits().replicated()) {
            known.footprint().merge(next.footprint());
        }
    }

    private static LayoutException disagreement(
            String what, Entry one, Entry other, Function<ArrayDescription, String> detail) {
        return new LayoutException("Pieces disagree on the " + what + " of "
                + one.array().path() + ": " + RankNames.of(one.firstRank()) + " has " + detail.apply(one.array())
                + " and " + RankNames.of(other.firstRank()) + " has " + detail.apply(other.array())
                + ". Declare the same on all pieces, or tell them apart with an @Id");
    }

    /** On rank 0, with the entries of all ranks: picks the chunks and the compression, for {@link PlanUpdate#split}. */
    public Encoder decide(CompressionRules rules, boolean incremental) {
        return new Encoder().list(entries.values(), (out, entry) -> {
            long[] chunk = ChunkShapes.choose(entry.array(), entry.footprint(), incremental);
            new StoredArray(entry.array().with(rules.choose(entry.array())), chunk, entry.decomposition())
                    .encodeWhole(out);
            entry.footprint().rangeIn(ChunkGrid.of(entry.array(), chunk)).encode(out.number(entry.firstRank()));
        });
    }
}
