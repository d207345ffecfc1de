package dev.cairn.session.internal.commit;

import dev.cairn.api.CairnException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Phase;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.agreement.Ballot;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.RootRequests;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.plan.CommitPlan;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.storage.internal.catalog.Dimensions;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.catalog.Summary;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.Store;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One commit on one rank, from the objects to the vote; on rank 0, on to the publication. */
final class Commit implements Ballot {
    private final Workplace place;
    private final Peers peers;
    private final Store store;
    private final Committer committer;
    private final Supplier<Contents> source;
    private final String call;
    private final RootRequests root;
    private @Nullable Identity attempt;
    private @Nullable CheckpointWriter writer;
    private @Nullable Dimensions dimensions;
    private @Nullable Summary summary;
    private long size;

    Commit(Workplace place, Committer committer, Supplier<Contents> source, String call) {
        this.place = place;
        this.committer = committer;
        this.source = source;
        this.call = call;
        peers = place.peers();
        store = place.run().store();
        root = new RootRequests(peers.channel());
    }

    @Override
    public void work() {
        Collectives ranks = peers.collectives();
        Contents unplaced = source.get();
        peers.meter().enter(Phase.PLAN);
        Planner.Result planned = committer.planner.plan(unplaced, ranks);
        CommitPlan plan = planned.plan(); List<StoredArray> arrays = plan.arrays();

        peers.meter().enter(Phase.METADATA);
        CommitMetadata metadata = new CommitMetadata(planned.contents(), peers);
        metadata.reduce(ranks);
        Encoder pieces = committer.pieceTable(planned.contents());
        Identity begun = Identity.decode(ranks.broadcast(() -> begin(arrays, metadata)));
        attempt = begun;
        CheckpointWriter joined =
                store.join(begun, new CheckpointWriter.Context(ranks, root, peers.pool(), peers.meter()::enter));
        writer = joined;

        peers.pool().scoped(() -> {
            new ChunkAssembler(plan, planned.contents().arrays(), joined, committer.threads, peers).write(root);
            size = joined.finish(
                    arrays, plan.indexRanks(),
                    pieces.view(),
                    peers.rank() == 0 ? manifest(begun, metadata) : null);
        });
        // A sync can take long, and no rank must wait that long for the rest of a message.
        peers.channel().flush();
        peers.meter().enter(Phase.SYNC);
        joined.sync();
        peers.meter().enter(Phase.METADATA);
    }

    /** On rank 0: the last checks, and then the attempt. */
    private Encoder begin(List<StoredArray> arrays, CommitMetadata metadata) {
        dimensions = new Dimensions(arrays, metadata.groupPaths());
        metadata.checkSize();
        boolean hasObjects = !metadata.groupPaths().isEmpty(); committer.audit.checkCommit(metadata.findings(), hasObjects, !metadata.tags().isEmpty(), arrays);
        attempt = place.run().begin();
        return attempt.encode(new Encoder());
    }

    private CheckpointWriter.Manifest manifest(Identity begun, CommitMetadata metadata) {
        summary = new Summary(
                begun.sequence(),
                peers.environment().now(),
                peers.size(),
                metadata.tags(),
                place.run().ancestors());
        return new CheckpointWriter.Manifest(summary, metadata.groups(), Objects.requireNonNull(dimensions));
    }

    @Override
    public void release() {
        root.close();
        if (writer != null) {
            writer.release();
        }
    }

    @Override
    public Encoder vote() {
        return peers.meter().reading();
    }

    @Override
    public Encoder decide(List<ByteBuffer> votes) {
        Summary full = Objects.requireNonNull(summary);
        committer.beforePublishing.accept(Objects.requireNonNull(attempt).id());
        peers.meter().enter(Phase.SYNC);
        place.run().publish(Objects.requireNonNull(attempt));
        committer.audit.published();
        peers.meter().enter(Phase.METADATA);
        place.run().prune();
        votes.set(0, vote().view());
        return full.withParentOnly()
                .encode(new Encoder())
                .number(size)
                .list(place.conclude("commit", full.sequence(), votes), Encoder::bytes);
    }

    Report report(Decoder verdict) {
        Identity published = Objects.requireNonNull(attempt);
        return Report.of(
                CheckpointInfo.of(
                        store.pathOf(published.sequence()), published.id(), Summary.decode(verdict), verdict.number()),
                verdict.list(Decoder::view),
                List.of());
    }

    @Override
    public void undo() {
        if (attempt != null) {
            store.discard(attempt);
        }
    }

    @Override
    public CairnException lostAfterVote(RankFailureException cause) {
        return new OutcomeUnknownException(
                "The outcome of " + call + " is unknown on " + RankNames.here(peers.rank())
                        + ", which had done its part: " + cause.getMessage()
                        + ". A restart finds either the new checkpoint or the one before, whole",
                cause);
    }
}
