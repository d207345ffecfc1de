package dev.cairn.session.internal.commit;

import dev.cairn.api.CairnException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Phase;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.agreement.Participant;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.RootRequests;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.plan.CommitPlan;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.storage.internal.catalog.Ancestry;
import dev.cairn.storage.internal.catalog.Dimensions;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.catalog.Summary;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.Store;
import dev.cairn.storage.internal.store.StoredSize;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One commit on one rank, from the objects to the vote; on rank 0, on to the publication. */
final class Commit implements Participant {
    private final SessionContext session;
    private final CallContext context;
    private final Store store;
    private final Committer committer;
    private final Supplier<Contents> source;
    private final String call;
    private final RootRequests root;
    private @Nullable Identity attempt;
    private @Nullable CheckpointWriter writer;
    private @Nullable Dimensions dimensions;
    private @Nullable Summary summary;
    private StoredSize size = StoredSize.NONE;

    Commit(SessionContext session, Committer committer, Supplier<Contents> source, String call) {
        this.session = session;
        this.committer = committer;
        this.source = source;
        this.call = call;
        context = session.context();
        store = session.run().store();
        root = new RootRequests(context.channel());
    }

    @Override
    public void work() {
        Collectives ranks = context.collectives();
        Contents unplaced = source.get();
        context.meter().enter(Phase.PLAN);
        Planner.Result planned = committer.planner.plan(unplaced, ranks);
        CommitPlan plan = planned.plan();
        List<StoredArray> arrays = plan.arrays();

        context.meter().enter(Phase.METADATA);
        CommitMetadata metadata = new CommitMetadata(planned.contents(), context);
        metadata.reduce(ranks);
        Encoder pieces = committer.pieceTable(planned.contents());
        Identity begun = Identity.decode(ranks.broadcast(() -> begin(arrays, metadata)));
        attempt = begun;
        CheckpointWriter joined = store.join(
                begun,
                new CheckpointWriter.Context(
                        ranks,
                        root,
                        context.pool(),
                        context.meter()::enter,
                        context.meter()::record,
                        session.run().parent()));
        writer = joined;

        context.pool().scoped(() -> {
            new ChunkAssembler(plan, planned.contents().arrays(), joined, context).write(root);
            size = joined.finish(
                    plan.indexRanks(), pieces.view(), context.rank() == 0 ? manifest(begun, metadata) : null);
        });
        // A sync can take long, and no rank must wait that long for the rest of a message.
        ranks.flush();
        context.meter().enter(Phase.SYNC);
        joined.sync();
        context.meter().enter(Phase.METADATA);
    }

    /** On rank 0: the last checks, and then the attempt. */
    private Encoder begin(List<StoredArray> arrays, CommitMetadata metadata) {
        dimensions = new Dimensions(arrays, metadata.groupPaths());
        metadata.check();
        boolean hasObjects = !metadata.groupPaths().isEmpty();
        committer.audit.checkCommit(
                metadata.findings(), hasObjects, !metadata.tags().isEmpty(), arrays);
        attempt = session.run().begin();
        return attempt.encode(new Encoder());
    }

    private CheckpointWriter.Manifest manifest(Identity begun, CommitMetadata metadata) {
        Instant now = context.environment().now();
        int ranks = context.channel().size();
        summary = new Summary(
                begun.sequence(),
                now,
                ranks,
                metadata.tags(),
                new Ancestry(session.run().ancestors(), false));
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
        return context.meter().reading();
    }

    @Override
    public Encoder decide(List<ByteBuffer> votes) {
        Summary full = Objects.requireNonNull(summary);
        committer.beforePublishing.accept(Objects.requireNonNull(attempt).id());
        context.meter().enter(Phase.SYNC);
        session.run().publish(Objects.requireNonNull(attempt));
        committer.audit.published();
        context.meter().enter(Phase.METADATA);
        session.run().prune();
        votes.set(0, vote().view());
        return new Encoder()
                .bytes(full.withParentOnly().encode())
                .number(size.bytes())
                .number(size.parts())
                .bytes(session.conclude("commit", full.sequence(), votes));
    }

    Report report(Decoder verdict) {
        Identity published = Objects.requireNonNull(attempt);
        Path path = store.pathOf(published.sequence());
        CheckpointInfo info = CheckpointInfo.of(
                path,
                published.id(),
                Summary.decode(verdict.view()),
                new StoredSize(verdict.number(), verdict.integer()));
        Objects.requireNonNull(writer).published();
        return Report.of(info, verdict.view(), List.of());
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
                "The outcome of " + call + " is unknown on " + RankNames.here(context.rank())
                        + ", which had done its part: " + cause.getMessage()
                        + ". A restart finds either the new checkpoint or the one before, whole",
                cause);
    }
}
