package dev.cairn.session;

import dev.cairn.api.CairnException;
import dev.cairn.api.ConflictException;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.HostName;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.agreement.Participant;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.safeguard.Safeguard;
import dev.cairn.storage.internal.store.Probe;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds out at a session's first load or commit whether its commits can work: whether the directory can be written,
 * whether a file can be published there, and whether all ranks see that file.
 */
final class DirectoryProbe {
    private static final int MAX_TRIES = 4;
    private static final int NAMED_HOSTS = 20;

    private enum Outcome {
        PASSED,
        /** The first commit of another job has taken the probe for a leftover. */
        DISTURBED,
        /** A load goes on, and a commit will find out for itself. */
        DOUBTFUL
    }

    private final SessionContext session;
    private final Safeguard safeguard;
    private Outcome outcome = Outcome.DISTURBED;

    DirectoryProbe(SessionContext session, Safeguard safeguard) {
        this.session = session;
        this.safeguard = safeguard;
    }

    /** Collective. */
    void beforeLoad(String call) {
        if (outcome == Outcome.DISTURBED && !safeguard.allows(finding(""))) {
            outcome = probe(session.context(), call, false);
        }
    }

    /** Collective on the channel of the commit, which may be in the background. */
    void beforeCommit(CallContext context, String call) {
        if (outcome != Outcome.PASSED) {
            probe(context, call, true);
            outcome = Outcome.PASSED;
        }
    }

    private Outcome probe(CallContext context, String call, boolean commits) {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            Outcome found = Outcome.valueOf(Agreement.reach(context.channel(), call, new Trial(context, commits))
                    .text());
            if (found != Outcome.DISTURBED) {
                return found;
            }
        }
        return Outcome.DOUBTFUL;
    }

    private Finding finding(String problem) {
        return new Finding(
                Slip.UNUSABLE_DIRECTORY, "", "No commit to " + session.directory() + " will succeed", problem);
    }

    private final class Trial implements Participant {
        private final CallContext context;
        private final boolean commits;
        private final Probe probe = session.run().store().probe();
        private @Nullable CairnException failure;
        /** What is wrong on this rank's host. */
        private String difference = "";

        Trial(CallContext context, boolean commits) {
            this.context = context;
            this.commits = commits;
        }

        @Override
        public void work() {
            Decoder written = context.collectives().broadcast(this::write);
            try {
                difference =
                        context.rank() == 0 || !written.hasMore() || probe.isVisible(written) ? "" : "does not see it";
            } catch (StorageException e) {
                if (commits) {
                    throw e;
                }
                difference = "cannot open it to write (" + e.getCause() + ")";
            }
        }

        private Encoder write() {
            try {
                return probe.publish(context.environment().newId());
            } catch (CairnException e) {
                failure = e;
                return new Encoder();
            }
        }

        @Override
        public Encoder vote() {
            return difference.isEmpty()
                    ? new Encoder()
                    : new Encoder().text(HostName.local()).text(difference);
        }

        @Override
        public Encoder decide(List<ByteBuffer> votes) {
            Outcome found = failure == null
                    ? compare(votes)
                    : failure instanceof StorageException refusal
                            ? judge(refusal)
                            : failure instanceof ConflictException ? Outcome.DISTURBED : Outcome.DOUBTFUL;
            undo();
            return new Encoder().text(found.name());
        }

        /** Names each host that differs once, with its first rank. */
        private Outcome compare(List<ByteBuffer> votes) {
            Map<String, String> hosts = new LinkedHashMap<>();
            for (int rank = 0; rank < votes.size(); rank++) {
                Decoder in = new Decoder(votes.get(rank));
                if (in.hasMore()) {
                    String host = in.text();
                    hosts.putIfAbsent(host, "the host " + host + " of rank " + rank + " " + in.text());
                }
            }
            if (hosts.isEmpty() || probe.isGone()) {
                return hosts.isEmpty() ? Outcome.PASSED : Outcome.DISTURBED;
            }
            return fail(new StorageException(session.directory()
                    + " is not the same directory on all hosts. Rank 0 wrote a file there on the host "
                    + HostName.local() + ", but "
                    + hosts.values().stream().limit(NAMED_HOSTS).collect(Collectors.joining(", and "))
                    + (hosts.size() > NAMED_HOSTS ? ", and so on for " + (hosts.size() - NAMED_HOSTS) + " more" : "")
                    + ". Give all ranks one directory on a shared file system"));
        }

        private Outcome judge(StorageException refusal) {
            boolean readOnly = probe.isReadOnly() && session.run().hasCheckpoints();
            if (!readOnly
                    && (probe.wasWritten() || !session.run().store().list().hasAttempts())) {
                return fail(refusal);
            }
            if (!commits) {
                session.warnings()
                        .accept(session.directory()
                                + (readOnly
                                        ? " is read-only, so this session can load but not commit. If it only loads, say allow(Slip.UNUSABLE_DIRECTORY) on the builder. "
                                        : " cannot be written to now, perhaps because of an unfinished file that the first commit will remove. ")
                                + refusal.getMessage());
            }
            return Outcome.DOUBTFUL;
        }

        private Outcome fail(StorageException problem) {
            if (commits) {
                throw problem;
            }
            safeguard.check(List.of(finding(String.valueOf(problem.getMessage()))));
            return Outcome.DOUBTFUL;
        }

        @Override
        public void undo() {
            probe.discard();
        }
    }
}
