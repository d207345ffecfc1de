package dev.cairn.session.internal.exchange;

import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.mpi.internal.Mail;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.plan.Election;
import dev.cairn.session.internal.plan.Fragment;
import dev.cairn.session.internal.plan.Holding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Finds the holder of each chunk that a fragment touches, for a commit or a load, with no rank seeing more than its own
 * share. Claims go to the chunks' directories; those name the holders; the holders are told of the fragments.
 */
public final class Negotiation {
    private final Collectives collectives;
    private final List<Fragment> fragments;
    private final int[] holders;

    /** Takes this rank's fragments, sorted by chunk. */
    public Negotiation(Collectives collectives, List<Fragment> fragments) {
        this.collectives = collectives;
        this.fragments = fragments;
        holders = new int[fragments.size()];
    }

    /** Collective. Returns the claimed chunks of which this rank is the directory, sorted. No chunk may have a lower directory than one before it. */
    public List<Election.Seat> elect(ToIntFunction<ChunkKey> directory) {
        Mail mail = new Mail();
        for (int from = 0, to = 0; from < fragments.size(); from = to) {
            ChunkKey key = fragments.get(from).key();
            long cells = 0;
            for (; to < fragments.size() && fragments.get(to).key().equals(key); to++) {
                cells += fragments.get(to).selection().cells();
            }
            key.encode(mail.to(directory.applyAsInt(key))).number(cells);
        }
        List<Election.Claim> claims = new ArrayList<>();
        collectives.route(mail, (in, rank) -> claims.add(new Election.Claim(ChunkKey.decode(in), rank, in.number())));
        return Election.hold(claims, collectives.size());
    }

    /** Collective. Returns the chunks that this rank holds, sorted. */
    public List<Holding> announce(List<Election.Seat> seats) {
        Mail results = new Mail();
        for (Election.Seat seat : seats) {
            for (Election.Claim claim : seat.claims()) {
                seat.key().encode(results.to(claim.rank())).number(seat.holder());
            }
        }
        // Directories follow each other in the order of the chunks, so their answers come in the order of the
        // fragments.
        int[] next = {0};
        collectives.route(results, (in, rank) -> {
            ChunkKey key = ChunkKey.decode(in);
            int holder = in.integer();
            while (next[0] < holders.length && fragments.get(next[0]).key().equals(key)) {
                holders[next[0]++] = holder;
            }
        });
        if (next[0] < holders.length) {
            throw new IllegalStateException(
                    "No directory answered for " + fragments.get(next[0]).key());
        }

        List<Holding> holdings = new ArrayList<>();
        Mail selections = new Mail();
        for (int number = 0; number < fragments.size(); number++) {
            Fragment fragment = fragments.get(number);
            if (holders[number] != collectives.rank()) {
                fragment.selection()
                        .encode(fragment.key()
                                .encode(selections.to(holders[number]))
                                .number(number));
                continue;
            }
            if (holdings.isEmpty() || !holdings.get(holdings.size() - 1).key().equals(fragment.key())) {
                holdings.add(new Holding(fragment.key(), new ArrayList<>(1)));
            }
            holdings.get(holdings.size() - 1)
                    .shares()
                    .add(new Holding.Share(collectives.rank(), number, fragment.selection()));
        }
        // A holder is always one of the claimants, so it has the chunk already.
        collectives.route(
                selections,
                (in, rank) -> holdings.get(Holding.indexOf(holdings, ChunkKey.decode(in)))
                        .shares()
                        .add(new Holding.Share(rank, in.integer(), Selection.decode(in))));
        return holdings;
    }

    /** After {@link #announce}: the holder of each fragment's chunk. */
    public int[] holders() {
        return holders;
    }
}
