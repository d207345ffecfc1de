package dev.cairn.storage.internal.bucket;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.storage.internal.format.Header;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rank 0's plan of an object. Each rank has a body, which it has uploaded as it went, and holds the rest of its extents. The
 * object begins with the header and enough held bytes for one part. Then come the bodies, the other held bytes, and the metadata.
 */
final class ObjectLayout {
    /** Bytes that some rank has yet to upload, and the part that they go into. */
    private static final class Piece {
        final long address;
        final long length;
        final int rank;
        int part;
        int uploader;

        Piece(Decoder in, int rank) {
            address = in.number();
            length = in.number();
            this.rank = rank;
        }
    }

    private final int minPartBytes;
    private long bodiesStart;
    private long bodiesEnd;
    private long end = Header.END;

    ObjectLayout(int minPartBytes) {
        this.minPartBytes = minPartBytes;
    }

    /** Takes the length of each rank's body and held bytes, and gives each their addresses. */
    List<Encoder> placeExtents(List<ByteBuffer> lengths) {
        long[][] places =
                lengths.stream().map(each -> new Decoder(each).numbers()).toArray(long[][]::new);
        int rank = 0;
        // A rank with a body holds enough for a part, so this reaches the least size if there are any bodies.
        for (; rank < places.length && end < minPartBytes; rank++) {
            places[rank][1] = take(places[rank][1]);
        }
        bodiesStart = end;
        for (long[] place : places) {
            place[0] = take(place[0]);
        }
        bodiesEnd = end;
        for (; rank < places.length; rank++) {
            places[rank][1] = take(places[rank][1]);
        }
        return Stream.of(places).map(place -> new Encoder().numbers(place)).toList();
    }

    private long take(long length) {
        end = Math.addExact(end, length);
        return end - length;
    }

    /** After {@link #placeExtents}. */
    long endOfExtents() {
        return end;
    }

    /**
     * Joins neighbouring pieces into parts, each of which the rank with its largest piece uploads. Takes the address and the length
     * of each rank's pieces, and gives their parts and uploaders.
     *
     * @param firstNumber the first part number after those of the bodies
     */
    List<Encoder> cutParts(List<ByteBuffer> ofRanks, int firstNumber, long lastNumber) {
        List<Piece> pieces = new ArrayList<>();
        for (int rank = 0; rank < ofRanks.size(); rank++) {
            for (Decoder in = new Decoder(ofRanks.get(rank)); in.hasMore(); ) {
                pieces.add(new Piece(in, rank));
            }
        }
        List<Piece> sorted = pieces.stream()
                .sorted(Comparator.comparingLong(piece -> piece.address))
                .toList();
        long least = minPartBytes;
        while (cut(sorted, least, firstNumber) > lastNumber) {
            least *= 2;
        }
        List<Encoder> answers =
                Stream.generate(Encoder::new).limit(ofRanks.size()).toList();
        pieces.forEach(piece -> answers.get(piece.rank).number(piece.part).number(piece.uploader));
        return answers;
    }

    /** Returns the highest number that it has used. */
    private int cut(List<Piece> sorted, long leastBytes, int firstNumber) {
        int number = 1;
        for (int from = 0, to = 0; from < sorted.size(); from = to) {
            number = from == 0 ? 1 : Math.max(firstNumber, number + 1);
            long start = sorted.get(from).address;
            long reach = from == 0 && bodiesEnd > bodiesStart ? bodiesStart : start + leastBytes;
            Piece largest = sorted.get(from);
            for (; to < sorted.size() && sorted.get(to).address < reach; to++) {
                largest = sorted.get(to).length > largest.length ? sorted.get(to) : largest;
            }
            for (Piece piece : sorted.subList(from, to)) {
                piece.part = number;
                piece.uploader = largest.rank;
            }
        }
        return number;
    }
}
