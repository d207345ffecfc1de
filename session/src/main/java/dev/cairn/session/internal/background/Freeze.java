package dev.cairn.session.internal.background;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankNames;
import dev.cairn.session.internal.agreement.Ballot;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.transaction.Contents;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of an asynchronous commit that the application waits for: all ranks copy their state, or learn why one cannot. */
final class Freeze implements Ballot {
    private final Peers peers;
    private final Snapshot snapshot;
    private final long budget;
    private final Supplier<Contents> source;
    private @Nullable Contents contents;
    private String obstacle = "";

    Freeze(Peers peers, Snapshot snapshot, long budget, Supplier<Contents> source) {
        this.peers = peers;
        this.snapshot = snapshot;
        this.budget = budget;
        this.source = source;
    }

    @Override
    public void work() {
        Contents live = source.get();
        long[] lengths = Snapshot.lengthsOf(live);
        long bytes = Snapshot.bytesOf(live, lengths);
        obstacle = knownObstacle(bytes);
        // No rank allocates unless all may, and none copies unless all can.
        boolean obstructed = peers.collectives().any(!obstacle.isEmpty());
        if (!obstructed) {
            obstacle = snapshot.reserve(bytes, budget) ? "" : knownObstacle(bytes);
            obstructed = peers.collectives().any(!obstacle.isEmpty());
        }
        if (obstructed) {
            snapshot.release();
        }
        contents = obstructed ? live : snapshot.copy(live, lengths, peers.channel()::tick);
    }

    private String knownObstacle(long bytes) {
        if (!peers.channel().allowsThreads()) {
            return "MPI is not thread-safe on " + RankNames.here(peers.rank())
                    + ". Initialise it with MPI_THREAD_MULTIPLE";
        }
        if (bytes > budget) {
            return "the copy on " + RankNames.here(peers.rank()) + " needs " + bytes + " bytes, past the budget of "
                    + budget + ". Raise asyncBudget";
        }
        return snapshot.wasRefused(bytes)
                ? "the JVM of " + RankNames.here(peers.rank()) + " has no room for a copy of " + bytes
                        + " bytes. Raise -XX:MaxDirectMemorySize"
                : "";
    }

    /** A copy, if every rank could make one. */
    Contents contents() {
        return Objects.requireNonNull(contents);
    }

    @Override
    public Encoder vote() {
        return new Encoder().text(obstacle);
    }

    /** The obstacle of the lowest rank that has one. */
    @Override
    public Encoder decide(List<ByteBuffer> votes) {
        return new Encoder()
                .text(votes.stream()
                        .map(vote -> new Decoder(vote).text())
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse(""));
    }
}
