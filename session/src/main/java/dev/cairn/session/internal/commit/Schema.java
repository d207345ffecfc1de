package dev.cairn.session.internal.commit;

import dev.cairn.api.LayoutException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.plan.ChunkShapes;
import dev.cairn.session.internal.plan.Directories;
import dev.cairn.session.internal.plan.Footprint;
import dev.cairn.session.internal.transaction.Contribution;
import dev.cairn.storage.internal.format.CompressionCodec;
import dev.cairn.storage.internal.format.StoredArray;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The arrays of all ranks, merged by a reduction. It grows with the arrays, and not with their pieces. */
final class Schema {
    /** One array. If it is replicated, the lowest rank that holds it writes it. */
    record Agreed(StoredArray stored, int firstHolder, Directories.Range range) {}

    private record Entry(ArrayDescription array, String decomposition, int firstHolder, Footprint footprint) {
        void encode(Encoder out) {
            StoredArray.encode(out, array);
            out.flag(array.traits().compression() != null);
            if (array.traits().compression() != null) {
                CompressionCodec.encode(out, array.compression());
            }
            footprint.encode(out.list(array.traits().axes(), Encoder::text)
                    .text(decomposition)
                    .number(firstHolder));
        }

        static Entry decode(Decoder in) {
            return new Entry(
                    StoredArray.decodeDescription(in)
                            .with(in.flag() ? CompressionCodec.decode(in) : null)
                            .withAxes(in.list(Decoder::text)),
                    in.text(),
                    in.integer(),
                    Footprint.decode(in));
        }
    }

    private final Map<String, Entry> entries = new LinkedHashMap<>();

    void add(Contribution array, Placement piece, int rank) {
        List<String> axes = array.traits().axes();
        if (!axes.isEmpty() && axes.size() != piece.shape().length) {
            throw new LayoutException(array.path() + " has the shape " + Arrays.toString(piece.shape())
                    + ", but the axes " + axes + ". Give @Axes one name for each axis of the region");
        }
        Footprint footprint = new Footprint(piece.shape().length);
        footprint.add(piece);
        merge(new Entry(
                new ArrayDescription(array.path(), array.traits(), piece.shape()),
                array.decomposition(),
                rank,
                footprint));
    }

    private void merge(Entry next) {
        Entry known = entries.putIfAbsent(next.array().path(), next);
        if (known == null) {
            if (entries.size() > Limits.ARRAYS) {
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
                + one.array().path() + ": " + RankNames.of(one.firstHolder()) + " has " + detail.apply(one.array())
                + " and " + RankNames.of(other.firstHolder()) + " has " + detail.apply(other.array())
                + ". Declare the same on all pieces, or tell them apart with an @Id");
    }

    /** Collective. Rank 0 picks the chunks and the compression. The arrays are numbered by their place in the result. */
    List<Agreed> agree(Collectives collectives, CompressionRules rules) {
        collectives.reduce(
                in -> in.list(Entry::decode).forEach(this::merge),
                out -> out.list(entries.values(), (to, entry) -> entry.encode(to)));
        return collectives
                .broadcast(() -> new Encoder().list(entries.values(), (out, entry) -> decide(out, entry, rules)))
                .list(in -> new Agreed(
                        StoredArray.decode(in).withLabels(in).with(CompressionCodec.decode(in)),
                        in.integer(),
                        Directories.Range.decode(in)));
    }

    private static void decide(Encoder out, Entry entry, CompressionRules rules) {
        long[] chunk = ChunkShapes.choose(entry.array(), entry.footprint());
        StoredArray stored = new StoredArray(entry.array(), chunk, entry.decomposition());
        stored.encode(out);
        stored.encodeLabels(out);
        CompressionCodec.encode(out, rules.choose(entry.array()));
        Directories.Range.of(new ChunkGrid(entry.array(), chunk), entry.footprint())
                .encode(out.number(entry.firstHolder()));
    }
}
