package dev.cairn.session.internal.agreement;

import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Encoder;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Message;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The start of every collective call. Each rank tells rank 0 which call it is in, and no work begins until all are in the
 * same one. A rollback takes the place of a call and a close takes that of all later ones; neither waits.
 */
public final class Gate {
    private static final String ROLLBACK = "rollback()";

    private final Channel channel;
    private @Nullable String closedBy;

    public Gate(Channel channel) {
        this.channel = channel;
    }

    /** Waits until every rank is in this call, or throws a {@link TransactionException} on all that made one. */
    public void enter(String call) {
        channel.advance(call);
        channel.tick();
        String refusal;
        if (channel.rank() == 0) {
            refusal = collect(call);
            answer(refusal);
        } else {
            channel.send(0, Topics.ARRIVED, new Encoder().text(call));
            refusal = channel.await(
                    () -> {
                        Message answer = channel.take(0, Topics.ADMITTED);
                        return answer == null ? closure() : answer.decoder().text();
                    },
                    () -> Channel.only(0));
        }
        if (!refusal.isEmpty()) {
            throw new TransactionException(refusal);
        }
    }

    private String collect(String call) {
        BitSet missing = new BitSet();
        missing.set(1, channel.size());
        return channel.await(
                () -> {
                    for (Message arrival = channel.take(Channel.ANY, Topics.ARRIVED);
                            arrival != null;
                            arrival = channel.take(Channel.ANY, Topics.ARRIVED)) {
                        String theirs = arrival.decoder().text();
                        if (!theirs.equals(call)) {
                            return theirs.equals(ROLLBACK)
                                    ? rolledBack(arrival.from())
                                    : "The ranks are in different calls: rank 0 called " + call + " and rank "
                                            + arrival.from() + " called " + theirs
                                            + ". Nothing was done; make the same collective calls on every rank, in the same order";
                        }
                        missing.clear(arrival.from());
                    }
                    return missing.isEmpty() ? "" : closure();
                },
                () -> missing);
    }

    private @Nullable String closure() {
        Message notice = closedBy == null ? channel.take(Channel.ANY, Topics.CLOSED) : null;
        if (notice != null) {
            closedBy = "Nothing was done, because rank " + notice.from()
                    + " has closed its session, perhaps after a failure of its own. Keep the session open on all ranks until the last collective call";
        }
        return closedBy;
    }

    private static String rolledBack(int rank) {
        return "Nothing was done, because rank " + rank + " called " + ROLLBACK
                + ". The transaction is rolled back on all ranks; begin a new one";
    }

    private void answer(String refusal) {
        Encoder answer = new Encoder().text(refusal);
        for (int rank = 1; rank < channel.size(); rank++) {
            channel.send(rank, Topics.ADMITTED, answer);
        }
    }

    public void rollback() {
        channel.advance(ROLLBACK);
        if (channel.rank() == 0) {
            tellAll(Topics.ADMITTED, new Encoder().text(rolledBack(0)));
        } else {
            tellAll(Topics.ARRIVED, new Encoder().text(ROLLBACK));
        }
    }

    public void close() {
        tellAll(Topics.CLOSED, new Encoder());
        channel.close();
    }

    /** Rank 0 tells the others, and they tell rank 0, which passes it on. */
    private void tellAll(int topic, Encoder body) {
        if (channel.isBroken()) {
            return;
        }
        if (channel.rank() != 0) {
            channel.notify(0, topic, body);
        }
        for (int rank = 1; channel.rank() == 0 && rank < channel.size(); rank++) {
            channel.notify(rank, topic, body);
        }
    }
}
