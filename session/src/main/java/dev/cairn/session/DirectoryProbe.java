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
import dev.cairn.session.internal.agreement.Ballot;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.safeguard.Safeguard;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.store.Probe;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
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

    private final Workplace place;
    private final Safeguard safeguard;
    private boolean passed;
    private boolean triedInLoad;

    DirectoryProbe(Workplace place, Safeguard safeguard) {
        this.place = place;
        this.safeguard = safeguard;
    }

    /** Collective. */
    void beforeLoad(String call) {
        if (!triedInLoad && !safeguard.allows(finding(""))) {
            probe(place.peers(), call, false);
            triedInLoad = true;
        }
    }

    /** Collective on the channel of the commit, which may be in the background. */
    void beforeCommit(Peers peers, String call) {
        probe(peers, call, true);
        passed = true;
    }

    private void probe(Peers peers, String call, boolean commits) {
        Outcome outcome = passed ? Outcome.PASSED : Outcome.DISTURBED;
        for (int tries = 0; outcome == Outcome.DISTURBED && tries < MAX_TRIES; tries++) {
            outcome = Outcome.valueOf(Agreement.reach(peers.channel(), call, new Trial(peers, commits))
                    .text());
        }
        passed = outcome == Outcome.PASSED;
    }

    private Finding finding(String problem) {
        return new Finding(Slip.UNUSABLE_DIRECTORY, "", "No commit to " + place.directory() + " will succeed", problem);
    }

    private final class Trial implements Ballot {
        private final Peers peers;
        private final boolean commits;
        private @Nullable Probe probe;
        private @Nullable Encoder written;
        private @Nullable CairnException failure;
        /** What is wrong on this rank's host. */
        private String difference = "";

        Trial(Peers peers, boolean commits) {
            this.peers = peers;
            this.commits = commits;
        }

        @Override
        public void work() {
            Decoder offer = peers.collectives().broadcast(this::offer);
            if (peers.rank() > 0 && offer.flag()) {
                difference = look(place.run().store().probe(UUID.fromString(offer.text())), new Decoder(offer.view()));
            }
        }

        private String look(Probe offered, Decoder where) {
            try {
                return offered.isVisible(where) ? "" : "does not see it";
            } catch (StorageException e) {
                if (commits) {
                    throw e;
                }
                return "cannot open it to write (" + (e.getCause() instanceof IOException cause ? Io.reason(cause) : e)
                        + ")";
            }
        }

        private Encoder offer() {
            UUID id = peers.environment().newId();
            try {
                probe = place.run().store().probe(id);
                written = probe.write();
                probe.publish();
                return new Encoder().flag(true).text(id.toString()).bytes(written.view());
            } catch (CairnException e) {
                failure = e;
                return new Encoder().flag(false);
            }
        }

        @Override
        public Encoder vote() {
            return new Encoder().text(difference).text(difference.isEmpty() ? "" : HostName.local());
        }

        @Override
        public Encoder decide(List<ByteBuffer> votes) {
            try {
                return new Encoder().text(judge(votes).name());
            } finally {
                undo();
            }
        }

        private Outcome judge(List<ByteBuffer> votes) {
            if (failure instanceof StorageException refusal) {
                return judgeRefusal(refusal);
            }
            if (failure != null) {
                return failure instanceof ConflictException ? Outcome.DISTURBED : Outcome.DOUBTFUL;
            }
            String hosts = differingHosts(votes);
            if (hosts.isEmpty()) {
                return Outcome.PASSED;
            }
            return !Objects.requireNonNull(probe)
                            .isVisible(
                                    new Decoder(Objects.requireNonNull(written).view()))
                    ? Outcome.DISTURBED
                    : fail(new StorageException(place.directory()
                            + " is not the same directory on all hosts. Rank 0 wrote a file there on the host "
                            + HostName.local() + ", but " + hosts
                            + ". Give all ranks one directory on a shared file system"));
        }

        private Outcome judgeRefusal(StorageException refusal) {
            if (probe == null || written != null) {
                return fail(refusal);
            }
            String excuse;
            if (probe.isReadOnly(refusal) && place.run().hasCheckpoints()) {
                excuse =
                        " is read-only, so this session can load but not commit. If it only loads, say allow(Slip.UNUSABLE_DIRECTORY) on the builder. ";
            } else if (place.run().store().list().hasAttempts()) {
                excuse =
                        " cannot be written to now, perhaps because of an unfinished file that the first commit will remove. ";
            } else {
                return fail(refusal);
            }
            if (!commits) {
                place.warnings().accept(place.directory() + excuse + refusal.getMessage());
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

        /** Names each host once, with its first rank. */
        private String differingHosts(List<ByteBuffer> votes) {
            Map<String, String> hosts = new LinkedHashMap<>();
            for (int rank = 0; rank < votes.size(); rank++) {
                Decoder in = new Decoder(votes.get(rank));
                String problem = in.text();
                String host = in.text();
                if (!problem.isEmpty()) {
                    hosts.putIfAbsent(host, "the host " + host + " of rank " + rank + " " + problem);
                }
            }
            return hosts.values().stream().limit(NAMED_HOSTS).collect(Collectors.joining(", and "))
                    + (hosts.size() > NAMED_HOSTS ? ", and so on for " + (hosts.size() - NAMED_HOSTS) + " more" : "");
        }

        @Override
        public void undo() {
            if (probe != null
                    && !(written == null && failure instanceof StorageException refusal && probe.isReadOnly(refusal))) {
                probe.discard();
            }
            probe = null;
        }
    }
}
