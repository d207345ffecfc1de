package dev.cairn.session.internal.commit;

import dev.cairn.api.internal.Encoder;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Message;
import dev.cairn.session.internal.agreement.Topics;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.storage.internal.format.Alignment;
import java.util.BitSet;

/**
 * Hands out room in the file for compressed chunks, whose sizes no plan knows. Rank 0 keeps the running sum, and a rank
 * asks it when it has an extent to write, so no rank waits for a slower one to reach the same round.
 */
final class Space {
    private final Peers peers;
    private final Alignment alignment;
    /** On rank 0: the ranks that may still ask. */
    private final BitSet askers = new BitSet();

    private long end;
    private int lastWriter = -1;
    private long granted = -1;

    /** The extents begin at {@code start}. */
    Space(Peers peers, Alignment alignment, long start) {
        this.peers = peers;
        this.alignment = alignment;
        end = start;
        askers.set(1, peers.rank() == 0 ? peers.size() : 1);
    }

    /** Asks for room, which {@link #take} then gives. */
    void ask(long bytes) {
        if (peers.rank() == 0) {
            granted = grant(0, bytes);
        } else {
            peers.channel().send(0, Topics.SPACE_ASKED, new Encoder().number(bytes));
        }
    }

    /** Lets the letters of this class flow, and tells whether room has been granted. */
    boolean poll() {
        Channel channel = peers.channel();
        if (peers.rank() != 0) {
            Message answer = channel.take(0, Topics.SPACE_GRANTED);
            granted = answer == null ? granted : answer.decoder().number();
        }
        for (Message ask = channel.take(Channel.ANY, Topics.SPACE_ASKED);
                ask != null;
                ask = channel.take(Channel.ANY, Topics.SPACE_ASKED)) {
            long bytes = ask.decoder().number();
            if (bytes == 0) {
                askers.clear(ask.from());
            } else {
                channel.send(ask.from(), Topics.SPACE_GRANTED, new Encoder().number(grant(ask.from(), bytes)));
            }
        }
        return granted >= 0;
    }

    /** The address of the room that was granted. */
    long take() {
        long address = granted;
        granted = -1;
        return address;
    }

    private long grant(int rank, long bytes) {
        long address = rank == lastWriter ? end : alignment.up(end);
        end = Math.addExact(address, bytes);
        lastWriter = rank;
        return address;
    }

    /** Collective. Returns the aligned end of all extents. */
    long close() {
        if (peers.rank() != 0) {
            ask(0);
        }
        peers.channel().await(() -> poll() || askers.isEmpty() ? this : null, () -> askers);
        return peers.collectives()
                .broadcast(() -> new Encoder().number(alignment.up(end)))
                .number();
    }
}
