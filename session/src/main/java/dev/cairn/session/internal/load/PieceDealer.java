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
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.storage.internal.catalog.PieceCodec;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * Deals the stored pieces of a class. On another number of ranks they are sorted, by group and then along a Z-order curve,
 * with no rank holding more than a share, and cut into runs of even weight.
 */
final class PieceDealer {
    private static final int SAMPLES_PER_RANK = 16;

    /** A piece's place in the order; {@code serial} is its place in its writer's table. */
    private record Position(String group, long[] corner, int writer, int serial) implements Comparable<Position> {
        @Override
        public int compareTo(Position other) {
            // Shorter first, so that numeric ids sort as numbers.
            int order = group.length() != other.group.length()
                    ? Integer.compare(group.length(), other.group.length())
                    : group.compareTo(other.group);
            order = order != 0 ? order : compareAlongCurve(corner, other.corner);
            return order != 0
                    ? order
                    : writer != other.writer
                            ? Integer.compare(writer, other.writer)
                            : Integer.compare(serial, other.serial);
        }

        Encoder encode(Encoder out) {
            return out.text(group).numbers(corner).number(writer).number(serial);
        }

        static Position decode(Decoder in) {
            return new Position(in.text(), in.numbers(), in.integer(), in.integer());
        }
    }

    private record Entry(Position position, PieceRecord piece) {}

    private record Sample(Position position, long pieces) {}

    private PieceDealer() {}

    /** Collective. */
    static List<PieceRecord> deal(Predicate<String> groups, CellSource source, Collectives collectives) {
        List<Entry> entries = new ArrayList<>();
        for (int shard : source.shardsOf(collectives.rank(), collectives.size())) {
            int serial = 0;
            for (Iterator<PieceRecord> stored = source.pieces(shard).iterator(); stored.hasNext(); ) {
                PieceRecord piece = stored.next();
                if (groups.test(piece.group()) && piece.path().equals(piece.group())) {
                    List<Block> blocks = piece.blocks();
                    long[] corner =
                            blocks.isEmpty() ? new long[0] : blocks.get(0).offset();
                    entries.add(new Entry(new Position(piece.group(), corner, shard, serial++), piece));
                }
            }
        }
        if (source.writers() != collectives.size()) {
            entries = cut(sort(entries, collectives), collectives);
        }
        return entries.stream().map(Entry::piece).toList();
    }

    private static int compareAlongCurve(long[] one, long[] other) {
        if (one.length != other.length || one.length == 0) {
            return Integer.compare(one.length, other.length);
        }
        int decisive = 0;
        for (int axis = 1; axis < one.length; axis++) {
            if (Long.highestOneBit(one[axis] ^ other[axis]) > Long.highestOneBit(one[decisive] ^ other[decisive])) {
                decisive = axis;
            }
        }
        return Long.compare(one[decisive], other[decisive]);
    }

    /** A sample sort: afterwards each rank's entries follow those of the rank before. */
    private static List<Entry> sort(List<Entry> entries, Collectives collectives) {
        sortByPosition(entries);
        Encoder samples = new Encoder();
        int stride = entries.size() / SAMPLES_PER_RANK + 1;
        for (int i = 0; i < entries.size(); i += stride) {
            int count = Math.min(stride, entries.size() - i);
            entries.get(i + count / 2).position().encode(samples).number(count);
        }
        List<ByteBuffer> all = collectives.gather(samples);
        List<Position> splitters = collectives
                .broadcast(() -> new Encoder().list(splitters(all), (out, position) -> position.encode(out)))
                .list(Position::decode);
        return send(
                entries,
                entry -> {
                    int found = Collections.binarySearch(splitters, entry.position());
                    return found < 0 ? -found - 1 : found;
                },
                collectives);
    }

    private static List<Position> splitters(List<ByteBuffer> ofRanks) {
        List<Sample> samples = new ArrayList<>();
        for (ByteBuffer ofRank : ofRanks) {
            for (Decoder in = new Decoder(ofRank); in.hasMore(); ) {
                samples.add(new Sample(Position.decode(in), in.number()));
            }
        }
        samples.sort(Comparator.comparing(Sample::position));
        double share = (double) samples.stream().mapToLong(Sample::pieces).sum() / ofRanks.size();
        List<Position> splitters = new ArrayList<>();
        long seen = 0;
        for (Sample sample : samples) {
            seen += sample.pieces();
            if (seen >= share * (splitters.size() + 1) && splitters.size() < ofRanks.size() - 1) {
                splitters.add(sample.position());
            }
        }
        return splitters;
    }

    /** Each piece goes to the rank in whose share of the total weight its middle lies. */
    private static List<Entry> cut(List<Entry> sorted, Collectives collectives) {
        RankGroup.Sums sums = collectives.sums(Map.of(
                "", sorted.stream().mapToLong(entry -> weight(entry.piece())).sum()));
        double total = sums.total().getOrDefault("", 0L);
        long[] before = {sums.below().getOrDefault("", 0L)};
        return send(
                sorted,
                entry -> {
                    long weight = weight(entry.piece());
                    before[0] += weight;
                    return Math.min(
                            collectives.size() - 1, (int) ((before[0] - weight / 2.0) * collectives.size() / total));
                },
                collectives);
    }

    /** The cells and rows of a piece. */
    private static long weight(PieceRecord piece) {
        long weight = 0;
        for (Region region : piece.regions().values()) {
            weight += Strided.product(RegionShape.of(region).size());
        }
        return Math.max(1, weight);
    }

    private static List<Entry> send(List<Entry> entries, ToIntFunction<Entry> destination, Collectives collectives) {
        Outbox outbox = new Outbox();
        for (Entry entry : entries) {
            Heartbeat.beat();
            PieceCodec.encode(entry.position().encode(outbox.to(destination.applyAsInt(entry))), entry.piece());
        }
        List<Entry> received = new ArrayList<>();
        collectives.route(outbox, (in, rank) -> received.add(new Entry(Position.decode(in), PieceCodec.decode(in))));
        sortByPosition(received);
        return received;
    }

    private static void sortByPosition(List<Entry> entries) {
        int[] comparisons = {0};
        entries.sort((one, other) -> {
            Heartbeat.count(comparisons[0]++ & Integer.MAX_VALUE);
            return one.position().compareTo(other.position());
        });
    }
}
