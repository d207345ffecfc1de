package dev.cairn.session.internal.commit;

import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.plan.CompressionRules;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.safeguard.CommitAudit;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.storage.internal.catalog.PieceCodec;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A session's commits, and what they keep from one to the next. */
public final class Committer {

    final Planner planner;
    final int threads;
    final CommitAudit audit;
    final Consumer<UUID> beforePublishing;

    private List<PieceRecord> records = List.of();
    private Encoder pieceTable = new Encoder();

    public Committer(CompressionRules compression, CommitAudit audit, Consumer<UUID> beforePublishing) {
        this.beforePublishing = beforePublishing;
        planner = new Planner(compression);
        threads = compression.threads();
        this.audit = audit;
    }

    /** Collective. */
    public Report commit(SessionContext session, String call, Supplier<Contents> contents) {
        Commit commit = new Commit(session, this, contents, call);
        try {
            Report report = commit.report(Agreement.reach(session.context().channel(), call, commit));
            audit.countCommit();
            return report;
        } catch (OutcomeUnknownException e) {
            audit.countCommit();
            throw e;
        }
    }

    /** This rank's piece table. It is kept while no record changes, as an index map takes long to encode. */
    Encoder pieceTable(Contents contents) {
        List<PieceRecord> current = contents.records();
        // Maps are equal in any order, but their order is stored.
        boolean plain = current.stream()
                .flatMap(record -> record.values().values().stream())
                .allMatch(value -> value instanceof Value.Scalar || value instanceof Value.Text);
        if (!plain || !current.equals(records)) {
            Encoder table = new Encoder();
            current.forEach(record -> PieceCodec.encode(table, record));
            pieceTable = table;
            records = current;
        }
        return pieceTable;
    }
}
