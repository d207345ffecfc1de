package dev.cairn.session.internal.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A directory rank's choice of who writes or reads each of its chunks. */
public final class Election {
    /** A claim with this share of the largest is as good as it, and the rank with less work so far wins. */
    private static final double NEAR_TIE = 0.75;

    /** A rank has, or wants, this many cells of a chunk. */
    public record Claim(ChunkKey key, int rank, long cells) {}

    public record Seat(ChunkKey key, int holder, List<Claim> claims) {}

    private Election() {}

    /** The seats, sorted by chunk. */
    public static List<Seat> hold(List<Claim> unsorted, int ranks) {
        List<Claim> claims = new ArrayList<>(unsorted);
        claims.sort(Comparator.comparing(Claim::key));
        long[] work = new long[ranks];
        List<Seat> seats = new ArrayList<>();
        for (int from = 0, to = 0; from < claims.size(); from = to) {
            ChunkKey key = claims.get(from).key();
            long largest = 0;
            long all = 0;
            for (; to < claims.size() && claims.get(to).key().equals(key); to++) {
                largest = Math.max(largest, claims.get(to).cells());
                all += claims.get(to).cells();
            }
            int holder = -1;
            for (int i = 0; i < to - from; i++) {
                // Each chunk starts the search elsewhere, so that directories do not all favour the lowest rank.
                Claim claim = claims.get(from + (int) ((key.chunk() + i) % (to - from)));
                if (claim.cells() >= NEAR_TIE * largest && (holder < 0 || work[claim.rank()] < work[holder])) {
                    holder = claim.rank();
                }
            }
            work[holder] += all;
            seats.add(new Seat(key, holder, claims.subList(from, to)));
        }
        return seats;
    }
}
