package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Message;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Finds who is to blame for a long wait. A waiting rank asks those that it waits for. One that is itself waiting answers
 * with the ranks that it blames; one that is working answers with none; one that is absent does not answer. So the rank
 * at the end of any chain is named, and slow but steady work does not count as silence.
 */
final class Liveness {
    static final int QUERY = Channel.FIRST_LASTING_TOPIC - 10;
    private static final int STATUS = QUERY - 1;

    /** An answer; {@code activeAt} is when the rank, or all that it waits for, last did some work. */
    private record Status(long receivedAt, long activeAt, BitSet blamed) {}

    private final Channel channel;
    private final RunningClock clock;
    private final Map<Integer, Status> statuses = new HashMap<>();
    private final BitSet unanswered = new BitSet();
    /** The ranks that have waited long for this one. */
    final BitSet enquirers = new BitSet();

    Liveness(Channel channel, RunningClock clock) {
        this.clock = clock;
        this.channel = channel;
    }

    void ask(BitSet awaited) {
        awaited.stream()
                .filter(rank -> !unanswered.get(rank))
                .forEach(rank -> channel.send(rank, QUERY, new Encoder()));
        unanswered.or(awaited);
    }

    /** Takes in the answers that have come, and answers the questions. */
    void serve(Supplier<BitSet> awaited, long since, long freshNanos) {
        for (Message answer = channel.take(Channel.ANY, STATUS);
                answer != null;
                answer = channel.take(Channel.ANY, STATUS)) {
            Decoder in = answer.decoder();
            long now = clock.now();
            statuses.put(answer.from(), new Status(now, now - in.number(), BitSet.valueOf(in.numbers())));
            unanswered.clear(answer.from());
        }
        Encoder status = null;
        for (Message query = channel.take(Channel.ANY, QUERY);
                query != null;
                query = channel.take(Channel.ANY, QUERY)) {
            if (status == null) {
                BitSet ranks = awaited.get();
                status = new Encoder()
                        .number(clock.now() - activeAt(ranks, since))
                        .numbers(blamed(ranks, freshNanos).toLongArray());
            }
            enquirers.set(query.from());
            channel.send(query.from(), STATUS, status);
        }
    }

    /** When the most silent of the awaited ranks last worked, or {@code since} if that is later. */
    long activeAt(BitSet awaited, long since) {
        long quietest = awaited.stream()
                .mapToLong(rank -> {
                    Status status = statuses.get(rank);
                    return status == null ? 0 : Math.max(0, status.activeAt() - since);
                })
                .min()
                .orElse(0);
        return since + quietest;
    }

    BitSet blamed(BitSet awaited, long freshNanos) {
        BitSet blamed = new BitSet();
        long now = clock.now();
        awaited.stream().forEach(rank -> {
            Status status = statuses.get(rank);
            if (status == null || now - status.receivedAt() > freshNanos) {
                blamed.set(rank);
            } else {
                blamed.or(status.blamed());
            }
        });
        return blamed;
    }
}
