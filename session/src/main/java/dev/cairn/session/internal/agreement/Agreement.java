package dev.cairn.session.internal.agreement;

import dev.cairn.api.CairnException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.mpi.internal.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs one {@link Ballot} to the same end on all ranks. The work is written as if nothing could fail: a rank that throws
 * raises an alarm, which rank 0 passes on, and which ends every wait in the work of the others. Then all vote, and rank 0
 * gives the verdict.
 */
public final class Agreement {
    /** Unwinds the work of a rank that has not itself failed. */
    private static final class Alarm extends RuntimeException {
        Alarm() {
            super(null, null, false, false);
        }
    }

    private final Channel channel;
    private final String call;
    private final Ballot ballot;
    private boolean alarmed;
    private @Nullable Throwable ownFailure;

    private Agreement(Channel channel, String call, Ballot ballot) {
        this.channel = channel;
        this.call = call;
        this.ballot = ballot;
    }

    /** Returns what {@link Ballot#decide} made, or throws the same failure on every rank. */
    public static Decoder reach(Channel channel, String call, Ballot ballot) {
        Agreement agreement = new Agreement(channel, call, ballot);
        try {
            return agreement.run();
        } catch (RankFailureException e) {
            // The verdict that would have carried this rank's own failure never came.
            throw agreement.ownFailure == null
                    ? e
                    : new RankFailureException(
                            e.getMessage() + ". Before that, rank " + channel.rank() + " had failed with "
                                    + agreement.ownFailure,
                            agreement.ownFailure);
        } catch (CairnException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            // This rank has dropped out of the protocol, so the others must not wait for it.
            RankFailureException broken =
                    channel.breakOff("In " + call + ", rank " + channel.rank() + " failed with " + e);
            broken.addSuppressed(e);
            throw ballot.lostAfterVote(broken);
        } finally {
            channel.guard(() -> {});
        }
    }

    private Decoder run() {
        channel.advance(call);
        Decoder verdict;
        if (channel.rank() == 0) {
            Encoder decided = decide();
            tolerateLoss(() -> new Collectives(channel).broadcast(Topics.VERDICT, () -> decided));
            verdict = new Decoder(decided.view());
        } else {
            channel.send(0, Topics.VOTE, workAndVote());
            try {
                verdict = new Collectives(channel).broadcast(Topics.VERDICT, Encoder::new);
            } catch (RankFailureException e) {
                throw alarmed ? e : ballot.lostAfterVote(e);
            }
        }
        tolerateLoss(channel::flush);
        if (!verdict.flag()) {
            throw Failure.decode(verdict).toException(ownFailure);
        }
        return new Decoder(verdict.view());
    }

    /** Once the outcome is known it stands. A rank that is lost now fails the next call, as the channel is broken. */
    private static boolean tolerateLoss(Runnable step) {
        try {
            step.run();
            return true;
        } catch (RankFailureException e) {
            return false;
        }
    }

    private Encoder workAndVote() {
        channel.guard(() -> {
            if (hearAlarm()) {
                throw new Alarm();
            }
        });
        Encoder vote = new Encoder();
        try {
            ballot.work();
            vote = ballot.vote();
        } catch (Alarm e) {
            alarmed = true;
        } catch (RuntimeException | Error e) {
            if (channel.isBroken()) {
                throw e;
            }
            ownFailure = e;
            raiseAlarm();
        } finally {
            ballot.release();
        }
        // Cells that are under way are taken and dropped, so that no message outlives the call.
        channel.guard(() -> {
            hearAlarm();
            channel.freight().unload();
        });
        channel.freight().finish();
        List<Failure> failure = ownFailure == null ? List.of() : List.of(Failure.of(channel.rank(), ownFailure));
        return new Encoder().list(failure, (out, each) -> each.encode(out)).bytes(vote.view());
    }

    private boolean hearAlarm() {
        if (!alarmed && channel.take(Channel.ANY, Topics.ALARM) != null) {
            if (channel.rank() == 0) {
                raiseAlarm();
            }
            alarmed = true;
        }
        return alarmed;
    }

    private void raiseAlarm() {
        alarmed = true;
        if (channel.rank() != 0) {
            channel.send(0, Topics.ALARM, new Encoder());
        }
        for (int rank = 1; channel.rank() == 0 && rank < channel.size(); rank++) {
            channel.send(rank, Topics.ALARM, new Encoder());
        }
    }

    private Encoder decide() {
        List<Failure> failures = new ArrayList<>();
        List<ByteBuffer> votes = new ArrayList<>();
        try {
            for (Decoder vote : collectVotes(workAndVote())) {
                failures.addAll(vote.list(Failure::decode));
                votes.add(vote.view());
            }
        } catch (RuntimeException | Error e) {
            ballot.undo();
            throw e;
        }
        if (failures.isEmpty()) {
            try {
                return new Encoder().flag(true).bytes(ballot.decide(votes).view());
            } catch (RuntimeException | Error e) {
                ownFailure = e;
                failures.add(Failure.of(0, e));
            }
        }
        if (!(ownFailure instanceof OutcomeUnknownException)) {
            ballot.undo();
        }
        return Failure.verdict(kind -> ballot.describeFailure(call, kind), failures)
                .encode(new Encoder().flag(false));
    }

    private Collection<Decoder> collectVotes(Encoder own) {
        Map<Integer, Decoder> votes = new TreeMap<>(Map.of(0, new Decoder(own.view())));
        BitSet missing = new BitSet();
        missing.set(1, channel.size());
        while (!missing.isEmpty()) {
            Message vote = channel.await(() -> channel.take(Channel.ANY, Topics.VOTE), () -> missing);
            votes.put(vote.from(), vote.decoder());
            missing.clear(vote.from());
        }
        return votes.values();
    }
}
