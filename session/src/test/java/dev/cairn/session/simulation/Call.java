package dev.cairn.session.simulation;

import dev.cairn.api.CairnException;
import dev.cairn.api.CallbackException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.StorageException;
import dev.cairn.api.TransactionException;
import java.util.Map;
import java.util.TreeMap;

/** One collective call of a job, which judges how each rank comes out of it. */
final class Call {
    private final Job job;
    final String name;

    /** When the first rank made it. A fault before then does not excuse its failure. */
    final long startedAt;

    private final Map<Integer, Long> shares = new TreeMap<>();
    private String outcome;

    Call(Job job, String name) {
        this.job = job;
        this.name = name;
        startedAt = job.scheduler.now();
    }

    /** All ranks that have not lost touch must come to the same outcome. */
    void ended(String own) {
        if (outcome != null && !outcome.equals(own)) {
            throw new AssertionError(name + " ended with " + outcome + " on one rank and " + own + " on another");
        }
        outcome = own;
    }

    /** What the ranks have loaded must add up to what was stored. */
    void loadedShare(int rank, long share, long whole) {
        shares.put(rank, share);
        if (shares.size() == job.program.ranks()
                && shares.values().stream().mapToLong(each -> each).sum() != whole) {
            throw new AssertionError("In " + name + ", the shares " + shares + " do not add up to " + whole);
        }
    }

    /** Throws unless a fault since that time, or else {@code expected}, which may be null, explains a failure. */
    void failed(CairnException failure, long since, Class<?> expected) {
        Class<?> kind = failure.getClass();
        boolean ofLostRank = kind == RankFailureException.class
                || kind == OutcomeUnknownException.class
                || kind == TransactionException.class;
        job.outcomeUnknown |= kind == OutcomeUnknownException.class;
        if (job.faults.rankMissed && ofLostRank) {
            return;
        }
        boolean ofHarm = kind == StorageException.class
                || kind == CallbackException.class
                || kind == OutcomeUnknownException.class
                || kind == CairnException.class;
        if (kind != expected && !(ofHarm && job.faults.lastHarmAt >= since)) {
            throw new AssertionError("No fault explains that " + name + " threw " + failure, failure);
        }
        ended("a failure");
    }
}
