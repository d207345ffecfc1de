package dev.cairn.session.internal.commit;

import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Heartbeat;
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

    private static final int MAX_KEPT_BYTES = 1 << 20;

    final Planner planner;

    final CommitAudit audit;
    final Consumer<UUID> beforePublishing;

    private List<PieceRecord> records = List.of();
    private Encoder pieceTable = new Encoder();

    public Committer(
            CompressionRules compression, boolean incremental, CommitAudit audit, Consumer<UUID> beforePublishing) {
        this.beforePublishing = beforePublishing;
        planner = new Planner(compression, incremental);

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

    /** This rank's piece table. It is kept while no record changes, unless it is large, as that of a long index map is. */
    Encoder pieceTable(Contents contents) {
        List<PieceRecord> current = contents.records();
        if (areUnchanged(current)) {
            return pieceTable;
        }
        Encoder table = new Encoder();
        for (int number = 0; number < current.size(); number++) {
            Heartbeat.count(number);
            PieceCodec.encode(table, current.get(number));
        }
        boolean keeps = table.size() <= MAX_KEPT_BYTES;
        pieceTable = keeps ? table : new Encoder();
        records = keeps ? current : List.of();
        return table;
    }

    private boolean areUnchanged(List<PieceRecord> current) {
        for (PieceRecord record : current.size() == records.size() ? current : List.<PieceRecord>of()) {
            for (Value value : record.values().values()) {
                // Maps are equal in any order, but their order is stored.
                if (!(value instanceof Value.Scalar || value instanceof Value.Text)) {
                    return false;
                }
            }
        }
        return current.equals(records);
    }
}
