package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import java.util.List;

/** On an index rank: how many cells each rank has, or wants, of its chunks, and the owner that it picks for each. */
public final class Claims extends Table {
    /** A claim with this share of the largest is as good as it, and the rank with less work so far wins. */
    private static final double NEAR_TIE = 0.75;

    private static final int RANK = KEY;
    private static final int OWNER = KEY + 1;
    private static final int LISTED = KEY + 2;
    private static final int CELLS = KEY + 3;

    /** Takes what {@link Fragments#claims} sent. */
    public Claims(List<Message> claims, int ranks) {
        super(CELLS + 2);
        Message.forEachRecord(claims, (in, rank) -> {
            int row = add(in.integer(), in.number());
            set(row, RANK, rank);
            long cells = in.signed();
            setLong(row, CELLS, Math.abs(cells));
            set(row, LISTED, cells < 0 ? 1 : 0);
        });
        sort();
        long[] work = new long[ranks];
        for (int row = 0, end; row < size(); row = end) {
            end = endOfChunk(row);
            chooseOwner(row, end, work);
        }
    }

    private void chooseOwner(int start, int end, long[] work) {
        long largest = 0;
        long all = 0;
        for (int row = start; row < end; row++) {
            largest = Math.max(largest, getLong(row, CELLS));
            all += getLong(row, CELLS);
        }
        // The arrays on one index map get the same owners, which then need its rows only once.
        boolean balances = get(start, LISTED) == 0 || chunk(start) == 0;
        int owner = -1;
        for (int i = 0; i < end - start; i++) {
            // Each chunk starts the search elsewhere, so that index ranks do not all favour the lowest rank.
            int row = start + (int) ((chunk(start) + i) % (end - start));
            if (getLong(row, CELLS) >= NEAR_TIE * largest
                    && (owner < 0 || (balances && work[get(row, RANK)] < work[owner]))) {
                owner = get(row, RANK);
            }
        }
        work[owner] += all;
        setOwner(start, owner);
    }

    /** Of the chunk that starts at this row. */
    public void setOwner(int start, int owner) {
        for (int row = start, end = endOfChunk(start); row < end; row++) {
            set(row, OWNER, owner);
        }
    }

    public int owner(int row) {
        return get(row, OWNER);
    }

    /** Tells each claimant the owners of its chunks. */
    public Outbox answers() {
        Outbox outbox = new Outbox();
        for (int row = 0; row < size(); row++) {
            outbox.to(get(row, RANK)).number(owner(row));
        }
        return outbox;
    }
}
