package dev.cairn.session.internal.exchange;

import java.util.BitSet;

/** How many fragments are still to pass between this rank and each of the others. */
public final class Debts {
    private final int[] counts;
    private final BitSet ranks = new BitSet();

    public Debts(int size) {
        counts = new int[size];
    }

    /** The fragments whose chunks other ranks hold. */
    public static Debts toHolders(int[] holders, Peers peers) {
        Debts debts = new Debts(peers.size());
        for (int holder : holders) {
            if (holder != peers.rank()) {
                debts.add(holder);
            }
        }
        return debts;
    }

    public void add(int rank) {
        counts[rank]++;
        ranks.set(rank);
    }

    public void settle(int rank) {
        ranks.set(rank, --counts[rank] > 0);
    }

    public boolean isEmpty() {
        return ranks.isEmpty();
    }

    public BitSet ranks() {
        return ranks;
    }
}
