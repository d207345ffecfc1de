package dev.cairn.session.internal.load;

import dev.cairn.api.Block;
import dev.cairn.api.Region;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.mapper.internal.Match;
import dev.cairn.mapper.internal.Outline;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.storage.internal.catalog.PieceCodec;
import dev.cairn.storage.internal.store.CellSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Finds the stored piece of each object that needs one. Stored pieces and the requests for them meet on
 * the rank that their key hashes to, so no rank sees them all.
 */
final class PieceMatcher {
    /** Prefixes that keep further counts of a group apart from that of its holders. */
    private static final String UNMATCHED = "?";

    private static final String STORED = "#";

    private record Stored(int writer, PieceRecord piece) {}

    private final CellSource source;
    private final Collectives collectives;

    /** This rank's counts of the pieces without a box, by group. */
    private final Map<String, Long> counts = new HashMap<>();

    private PieceMatcher(CellSource source, Collectives collectives) {
        this.source = source;
        this.collectives = collectives;
    }

    /** Collective. Gives one match for each outline. */
    static List<Match> match(List<Outline> outlines, CellSource source, Collectives collectives) {
        if (!collectives.any(outlines.stream().anyMatch(Outline::needsPiece))) {
            return Collections.nCopies(outlines.size(), new Match(null, 0, 1));
        }
        PieceMatcher matcher = new PieceMatcher(source, collectives);
        return matcher.withHolders(outlines, matcher.lookUp(outlines, matcher.spreadStored()));
    }

    /** A piece with a box is known by its boxes, and one without by the rank that had it. */
    private static String key(String group, List<Block> blocks, int rank) {
        // Sorted, because renaming a decomposition can change their order.
        String boxes = blocks.stream()
                .map(block -> Arrays.toString(block.offset()) + Arrays.toString(block.size()))
                .sorted()
                .collect(Collectors.joining());
        return group + "//" + (blocks.isEmpty() ? String.valueOf(rank) : boxes);
    }

    private int homeOf(String key) {
        return new SplittableRandom(key.hashCode()).nextInt(collectives.size());
    }

    private Map<String, List<Stored>> spreadStored() {
        Outbox outbox = new Outbox();
        for (int shard : source.shardsOf(collectives.rank(), collectives.size())) {
            for (PieceRecord piece : source.pieces(shard)) {
                if (!piece.values().isEmpty()
                        || piece.hasRows()
                        || !source.group(piece.group()).nullArrays().isEmpty()) {
                    List<Block> blocks = piece.blocks();
                    if (blocks.isEmpty()) {
                        counts.merge(STORED + piece.group(), 1L, Long::sum);
                    }
                    String key = key(piece.group(), blocks, shard);
                    SortedMap<String, Region> small = new TreeMap<>(piece.regions());
                    small.values().removeIf(region -> RegionShape.of(region).map() != null);
                    PieceCodec.encode(
                            outbox.to(homeOf(key)).text(key).number(shard),
                            new PieceRecord(piece.group(), small, piece.values(), piece.nullArrays()));
                }
            }
        }
        Map<String, List<Stored>> stored = new HashMap<>();
        collectives.route(
                outbox,
                (in, rank) -> stored.computeIfAbsent(in.text(), key -> new ArrayList<>(1))
                        .add(new Stored(in.integer(), PieceCodec.decode(in))));
        return stored;
    }

    private Map<Integer, PieceRecord> lookUp(List<Outline> outlines, Map<String, List<Stored>> stored) {
        Outbox requests = new Outbox();
        for (int number = 0; number < outlines.size(); number++) {
            Outline outline = outlines.get(number);
            if (outline.needsPiece() && (!outline.blocks().isEmpty() || source.writers() == collectives.size())) {
                String key = key(outline.group(), outline.blocks(), collectives.rank());
                requests.to(homeOf(key))
                        .text(key)
                        .number(number)
                        .flag(!outline.blocks().isEmpty());
            }
        }
        Map<String, Map<Integer, Deque<Stored>>> byWriter = new HashMap<>();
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
                PieceCodec.encode(answers.to(rank).number(number), found.piece());
            }
        });
        Map<Integer, PieceRecord> found = new HashMap<>();
        collectives.route(answers, (in, rank) -> found.put(in.integer(), PieceCodec.decode(in)));
        return found;
    }

    /** Without a box, pieces get their own back only if all of the group do; otherwise rows would be lost or doubled. */
    private List<Match> withHolders(List<Outline> outlines, Map<Integer, PieceRecord> found) {
        for (int number = 0; number < outlines.size(); number++) {
            if (isShared(outlines.get(number))) {
                counts.merge(outlines.get(number).group(), 1L, Long::sum);
                counts.merge(UNMATCHED + outlines.get(number).group(), found.containsKey(number) ? 0L : 1L, Long::sum);
            }
        }
        RankGroup.Sums sums = collectives.sums(counts);
        Map<String, Long> next = new HashMap<>(sums.below());
        List<Match> matches = new ArrayList<>();
        for (int number = 0; number < outlines.size(); number++) {
            String group = outlines.get(number).group();
            if (isShared(outlines.get(number))) {
                long holders = sums.total().getOrDefault(group, 0L);
                boolean same = sums.total().getOrDefault(UNMATCHED + group, 0L) == 0
                        && holders == sums.total().getOrDefault(STORED + group, 0L);
                matches.add(new Match(same ? found.get(number) : null, next.merge(group, 1L, Long::sum) - 1, holders));
            } else {
                matches.add(new Match(found.get(number), 0, 1));
            }
        }
        return matches;
    }

    private static boolean isShared(Outline outline) {
        return outline.needsPiece() && outline.blocks().isEmpty();
    }
}
