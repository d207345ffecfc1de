package dev.cairn.session.internal.load;

import dev.cairn.api.Block;
import dev.cairn.api.Region;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.mapper.internal.Match;
import dev.cairn.mapper.internal.Outline;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.storage.internal.catalog.PieceCodec;
import dev.cairn.storage.internal.catalog.ValueCodec;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/**
 * Finds the stored piece of each object that needs one. Stored pieces and the requests for them meet on
 * the rank that their key hashes to, so no rank sees them all.
 */
final class PieceMatcher {
    /** Prefixes that keep further counts of a group apart from that of its holders. */
    private static final String UNMATCHED = "?";

    private static final String STORED = "#";
    private static final String MOVED = ">";

    /** The count that sums up the stored per-piece values. */
    private static final String DIGEST = "=";

    /** A piece stays encoded until it has reached its object. */
    private record Stored(int writer, ByteBuffer piece) {}

    private record Found(PieceRecord piece, int writer, boolean isRepeat) {}

    private final CellSource source;
    private final Collectives collectives;

    /** This rank's counts of the pieces without a box, by group. */
    private final Map<String, Long> counts = new HashMap<>();

    private PieceMatcher(CellSource source, Collectives collectives) {
        this.source = source;
        this.collectives = collectives;
    }

    /** Collective. Gives one match for each outline. {@code earlier} counts the objects that the restart has filled here. */
    static List<Match> match(List<Outline> outlines, int earlier, CellSource source, Collectives collectives) {
        if (!collectives.any(outlines.stream().anyMatch(Outline::needsPiece))) {
            return Collections.nCopies(outlines.size(), new Match(null, 0, 1));
        }
        PieceMatcher matcher = new PieceMatcher(source, collectives);
        return matcher.withHolders(outlines, matcher.lookUp(outlines, matcher.spreadStored()), earlier);
    }

    /** A piece with a box is known by its boxes, and one without by the rank that had it. */
    private static String key(String group, List<Block> blocks, int rank) {
        String[] boxes = new String[blocks.size()];
        for (int number = 0; number < boxes.length; number++) {
            boxes[number] = Arrays.toString(blocks.get(number).offset())
                    + Arrays.toString(blocks.get(number).size());
        }
        // Sorted, because renaming a decomposition can change their order.
        Arrays.sort(boxes);
        return group + "//" + (blocks.isEmpty() ? String.valueOf(rank) : String.join("", boxes));
    }

    private int homeOf(String key) {
        return new SplittableRandom(key.hashCode()).nextInt(collectives.size());
    }

    private Map<String, List<Stored>> spreadStored() {
        Outbox outbox = new Outbox();
        for (int shard : source.shardsOf(collectives.rank(), collectives.size())) {
            for (Iterator<PieceRecord> pieces = source.pieces(shard).iterator(); pieces.hasNext(); ) {
                PieceRecord piece = pieces.next();
                boolean hasValues = !piece.valueNames().isEmpty();
                if (hasValues) {
                    CRC32C digest = new CRC32C();
                    digest.update(new Encoder()
                            .map(piece.values(), ValueCodec::encode)
                            .view());
                    counts.merge(DIGEST, digest.getValue(), Long::sum);
                }
                if (hasValues
                        || piece.hasRows()
                        || !source.group(piece.group()).nullArrays().isEmpty()) {
                    List<Block> blocks = piece.blocks();
                    if (blocks.isEmpty()) {
                        counts.merge(STORED + piece.path(), 1L, Long::sum);
                    }
                    String key = key(piece.path(), blocks, shard);
                    SortedMap<String, Region> small = new TreeMap<>(piece.regions());
                    small.values().removeIf(region -> RegionShape.of(region).map() != null);
                    Encoder record = new Encoder();
                    PieceCodec.encode(
                            record, new PieceRecord(piece.group(), small, piece.values(), piece.nullArrays()));
                    outbox.to(homeOf(key)).text(key).number(shard).bytes(record.view());
                }
            }
        }
        Map<String, List<Stored>> stored = new HashMap<>();
        collectives.route(
                outbox,
                (in, rank) -> stored.computeIfAbsent(in.text(), key -> new ArrayList<>(1))
                        .add(new Stored(in.integer(), in.view())));
        return stored;
    }

    private Map<Integer, Found> lookUp(List<Outline> outlines, Map<String, List<Stored>> stored) {
        Outbox requests = new Outbox();
        for (int number = 0; number < outlines.size(); number++) {
            Heartbeat.count(number);
            Outline outline = outlines.get(number);
            if (outline.needsPiece() && (!outline.blocks().isEmpty() || source.writers() == collectives.size())) {
                String key = key(outline.path(), outline.blocks(), collectives.rank());
                requests.to(homeOf(key))
                        .text(key)
                        .number(number)
                        .flag(!outline.blocks().isEmpty());
            }
        }
        Map<String, Map<Integer, Deque<Stored>>> byWriter = new HashMap<>();
        Set<Stored> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        Outbox answers = new Outbox();
        collectives.route(requests, (in, rank) -> {
            String key = in.text();
            int number = in.integer();
            List<Stored> candidates = stored.getOrDefault(key, List.of());
            Stored found = in.flag() && candidates.size() == 1 ? candidates.get(0) : null;
            if (found == null && source.writers() == collectives.size()) {
                // Pieces that only their order tells apart go back to their own rank, in that order.
                Deque<Stored> own = byWriter.computeIfAbsent(
                                key,
                                unused -> candidates.stream()
                                        .collect(Collectors.groupingBy(
                                                Stored::writer, Collectors.toCollection(ArrayDeque::new))))
                        .get(rank);
                found = own == null ? null : own.poll();
            }
            if (found != null) {
                answers.to(rank)
                        .number(number)
                        .bytes(found.piece())
                        .number(found.writer())
                        .flag(!taken.add(found));
            }
        });
        Map<Integer, Found> found = new HashMap<>();
        collectives.route(
                answers,
                (in, rank) -> found.put(
                        in.integer(), new Found(PieceCodec.decode(new Decoder(in.view())), in.integer(), in.flag())));
        return found;
    }

    /** Without a box, pieces get their own back only if all of the group do; otherwise rows would be lost or doubled. */
    private List<Match> withHolders(List<Outline> outlines, Map<Integer, Found> found, int earlier) {
        for (int number = 0; number < outlines.size(); number++) {
            Heartbeat.count(number);
            Outline outline = outlines.get(number);
            Found own = found.get(number);
            if (isShared(outline) || outline.hasRoutes()) {
                counts.merge(outline.path(), 1L, Long::sum);
                counts.merge(UNMATCHED + outline.path(), own == null ? 1L : 0L, Long::sum);
            }
            if (outline.hasRoutes() && (own == null || own.writer() != collectives.rank() || own.isRepeat())) {
                counts.merge(MOVED + outline.path(), 1L, Long::sum);
            }
        }
        RankGroup.Sums sums = collectives.sums(counts);
        ToLongFunction<String> total = key -> sums.total().getOrDefault(key, 0L);
        Map<String, Long> next = new HashMap<>(sums.below());
        long firstSeed = new SplittableRandom(total.applyAsLong(DIGEST)).nextLong()
                + ((long) collectives.rank() << Integer.SIZE)
                + earlier;
        List<Match> matches = new ArrayList<>();
        for (int number = 0; number < outlines.size(); number++) {
            Heartbeat.count(number);
            Outline outline = outlines.get(number);
            String path = outline.path();
            boolean counted = isShared(outline) || outline.hasRoutes();
            long holders = counted ? total.applyAsLong(path) : 1;
            boolean same = !isShared(outline)
                    || (total.applyAsLong(UNMATCHED + path) == 0 && holders == total.applyAsLong(STORED + path));
            boolean moved = outline.hasRoutes()
                    && (source.writers() != collectives.size()
                            || total.applyAsLong(MOVED + path) > 0
                            || holders != source.group(outline.group()).pieceCount());
            Found own = same ? found.get(number) : null;
            long holder = counted ? next.merge(path, 1L, Long::sum) - 1 : 0;
            matches.add(new Match(
                    own == null ? null : own.piece(),
                    holder,
                    holders,
                    moved,
                    own != null && own.isRepeat(),
                    firstSeed + number));
        }
        return matches;
    }

    private static boolean isShared(Outline outline) {
        return outline.needsPiece() && outline.blocks().isEmpty();
    }
}
