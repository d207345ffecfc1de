package dev.cairn.api.internal;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The collective operations that a store or the mapper may use. Every rank calls them in the same order. */
public interface RankGroup {
    /** For each key of any rank, the sum over the ranks below this one, and over all. */
    record Sums(Map<String, Long> below, Map<String, Long> total) {}

    int rank();

    int size();

    /** The name of a rank's host. Local. */
    String hostOf(int rank);

    /** Sends what is left of this rank's messages, before work in which it will long make no call. Local. */
    void flush();

    /** Lets messages flow during a long wait, and throws if the call has failed elsewhere. Local. */
    void tick();

    /** Merges the state of every rank into that of rank 0, in rank order. */
    void reduce(Consumer<Decoder> absorb, Consumer<Encoder> passOn);

    /** Gives every rank what {@code source} makes on rank 0, the only rank that calls it. */
    Decoder broadcast(Supplier<Encoder> source);

    /** Every rank's part, in rank order, on rank 0. What the others get has no meaning. */
    List<ByteBuffer> gather(Encoder mine);

    /** Gives each rank its own of the parts that rank 0 makes. */
    Decoder scatter(Supplier<List<Encoder>> parts);

    Sums sums(Map<String, Long> mine);

    /** Delivers each rank's outbox, when no rank knows who writes to it. Returns this rank's, in the order of the senders. */
    List<Message> route(Outbox outbox);
}
