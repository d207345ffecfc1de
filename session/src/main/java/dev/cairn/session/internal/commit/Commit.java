package dev.cairn.session.internal.commit;

import dev.cairn.api.CairnException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Phase;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.mpi.internal.Mail;
import dev.cairn.session.internal.agreement.Ballot;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.storage.internal.directory.Attempt;
import dev.cairn.storage.internal.format.ChunkRecord;
import dev.cairn.storage.internal.format.Dimensions;
import dev.cairn.storage.internal.format.FileFinisher;
import dev.cairn.storage.internal.format.Identity;
import dev.cairn.storage.internal.format.Indexes;
import dev.cairn.storage.internal.format.ShardWriter;
import dev.cairn.storage.internal.format.Summary;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One commit on one rank, from the objects to the vote; on rank 0, on to the publication. */
final class Commit implements Ballot {

    private final Workplace place;
    private final Peers peers;
    private final Committer committer;
    private final Supplier<Contents> source;
    private final String call;
    private @Nullable Attempt attempt;
    private @Nullable OpenFile file;
    private @Nullable Spool spool;
    private @Nullable Summary summary;
    private @Nullable Dimensions dimensions;

    Commit(Workplace place, Committer committer, Supplier<Contents> source, String call) {
        this.place = place;
        this.peers = place.peers();
        this.committer = committer;
        this.source = source;
        this.call = call;
    }

    @Override
    public void work() {
        Contents unplaced = source.get();
        peers.meter().enter(Phase.PLAN);
        CommitPlan plan = committer.planFor(unplaced, peers.collectives());
        peers.meter().enter(Phase.METADATA);
        Contents contents = plan.rows().apply(unplaced);
        Tally tally = new Tally(contents, peers);
        tally.reduce(peers.collectives());
        Encoder pieces = committer.pieceTable(contents);

        Identity identity = Identity.decode(peers.collectives().broadcast(() -> begin(plan, tally)));
        attempt = new Attempt(place.storage(), place.directory(), identity);
        file = attempt.join();
        spool = new Spool(attempt, peers, place.run()::remove);
        ChunkWriter.Written written = new ChunkWriter(
                        plan,
                        committer.layout(),
                        new Sources(plan, contents.arrays(), spool, peers.pool()),
                        peers,
                        file)
                .write();

        peers.meter().enter(Phase.METADATA);
        writeMetadata(file, identity, plan, pieces, tally, written);
        peers.meter().enter(Phase.SYNC);
        if (file.isWritten()) {
            file.sync();
        }
        file.close();
        peers.meter().enter(Phase.METADATA);
    }

    /** On rank 0: the last checks, and then the hidden file. */
    private Encoder begin(CommitPlan plan, Tally tally) {
        dimensions = tally.checkPaths(plan.arrays());
        tally.checkSize();
        committer
                .audit()
                .checkCommit(tally.findings(), tally.hasObjects(), !tally.tags().isEmpty(), plan.arrays());
        attempt = place.run().begin();
        Encoder out = new Encoder();
        attempt.identity().encode(out);
        return out;
    }

    private void writeMetadata(
            OpenFile into,
            Identity identity,
            CommitPlan plan,
            Encoder pieces,
            Tally tally,
            ChunkWriter.Written written) {
        Collectives collectives = peers.collectives();
        Mail mail = new Mail();
        written.chunks()
                .forEach(chunk ->
                        chunk.encode(mail.to(plan.directories().rankOf(new ChunkKey(chunk.array(), chunk.chunk())))));

        List<ChunkRecord> directed = new ArrayList<>();
        collectives.route(mail, (in, rank) -> directed.add(ChunkRecord.decode(in)));

        Indexes indexes = new Indexes(plan.arrays(), plan.directories()::maxRun);
        ShardWriter shard = new ShardWriter(indexes, directed, pieces.view());
        List<ByteBuffer> receipts = collectives.gather(shard.write(
                into,
                collectives.allGather(shard.outline()),
                peers.rank(),
                written.end(),
                committer.layout().alignment()));
        if (peers.rank() == 0) {
            summary = new Summary(
                    identity.sequence(),
                    peers.environment().now(),
                    peers.size(),
                    tally.tags(),
                    place.run().ancestors());
            new FileFinisher(indexes, Objects.requireNonNull(dimensions), receipts)
                    .finish(into, identity.id(), summary, tally.groups(), shard.end());
        } else {
            // A sync can take long, and rank 0 must not wait that long for the rest of a receipt.
            peers.channel().flush();
        }
    }

    @Override
    public void release() {
        if (file != null) {
            file.abandon();
        }
        if (spool != null) {
            spool.discard();
        }
    }

    @Override
    public Encoder vote() {
        return peers.meter().reading();
    }

    @Override
    public Encoder decide(List<ByteBuffer> votes) {
        Attempt finished = Objects.requireNonNull(attempt);
        Summary full = Objects.requireNonNull(summary);
        peers.meter().enter(Phase.SYNC);
        place.run().publish(finished);
        committer.audit().published();
        peers.meter().enter(Phase.METADATA);
        place.run().prune();
        votes.set(0, vote().view());
        return full.withParentOnly()
                .encode(new Encoder())
                .list(place.conclude("commit", full.sequence(), votes), Encoder::bytes);
    }

    Report report(Decoder verdict) {
        Attempt published = Objects.requireNonNull(attempt);
        return Report.of(
                CheckpointInfo.of(published.published(), published.identity().id(), Summary.decode(verdict)),
                verdict.list(Decoder::view),
                List.of());
    }

    @Override
    public void undo() {
        if (attempt != null) {
            place.run().remove(attempt.hidden());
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
