package dev.cairn.session.internal.agreement;

import dev.cairn.api.CairnException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Collectives;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs one {@link Participant} to the same end on all ranks. The work is written as if nothing could fail: a rank that throws
 * raises an alarm, which rank 0 passes on, and which ends every wait in the work of the others. Then all vote, and rank 0
 * gives the verdict.
 *
 * <p>Work succeeds only if all vote for it, so one failure settles the outcome. If a rank is then late with its vote, or
 * rank 0 with the verdict, a rank that knows of the failure gives an early verdict when its {@link VerdictDeadline} is over. The
 * late rank finds that when it comes back.
 */
public final class Agreement {
    /** Unwinds the work of a rank that has not itself failed. */
    private static final class Alarm extends RuntimeException {}

    private static final long CLEAN_UP_NANOS = 2_000_000_000L;

    private final Channel channel;
    private final String call;
    private final Participant participant;
    /** Those that this rank has heard of, by rank. */
    private final Map<Integer, Failure> failures = new TreeMap<>();
    /** On rank 0, the ranks that have not voted. */
    private final BitSet missing = new BitSet();

    private @Nullable Throwable ownFailure;
    private @Nullable VerdictDeadline deadline;
    private @Nullable Failure verdict;
    /** All ranks had voted before the verdict, so no bulk message is under way. */
    private boolean allVoted;

    private Agreement(Channel channel, String call, Participant participant) {
        this.channel = channel;
        this.call = call;
        this.participant = participant;
    }

    /** Returns what {@link Participant#decide} made, or throws the same failure on every rank. */
    public static Decoder reach(Channel channel, String call, Participant participant) {
        Agreement agreement = new Agreement(channel, call, participant);
        try {
            return RankNames.during(channel::name, () -> Heartbeat.during(channel::showLifeIfDue, agreement::run));
        } catch (RankFailureException e) {
            // The verdict that would have carried the first failure never came.
            throw agreement.ownFailure == null
                    ? agreement.withKnownFailure(e)
                    : new RankFailureException(
                                    e.getMessage() + ". Before that, " + channel.name(channel.rank())
                                            + " had failed with " + agreement.ownFailure,
                                    agreement.ownFailure)
                            .initRank(e.rank().orElse(-1));
        } catch (CairnException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            // This rank has dropped out of the protocol, so the others must not wait for it.
            RankFailureException broken =
                    channel.breakOff("In " + call + ", " + channel.name(channel.rank()) + " failed with " + e);
            broken.addSuppressed(e);
            throw participant.lostAfterVote(broken);
        } finally {
            channel.guard(() -> {});
        }
    }

    private RankFailureException withKnownFailure(RankFailureException loss) {
        return failures.values().stream()
                .findFirst()
                .map(first -> new RankFailureException(
                        loss.getMessage() + ". Before that, " + channel.name(first.rank()) + " had reported: "
                                + first.message(),
                        loss))
                .orElse(loss);
    }

    private Decoder run() {
        channel.advance(call);
        Decoder result = null;
        try {
            result = channel.rank() == 0 ? lead() : follow();
        } catch (Alarm e) {
            // The verdict has come, and is a failure.
        } catch (RankFailureException e) {
            // A late rank may find that the others have given it up since their verdict.
            if (!hearVerdict()) {
                throw e;
            }
        }
        channel.guard(() -> {});
        if (result != null || allVoted) {
            channel.bulk().reclaim();
            tolerateLoss(channel::flush);
        } else {
            // No flush: a control message to the late rank may not leave until that is back.
            channel.bulk().abandon();
        }
        if (result == null) {
            throw Objects.requireNonNull(verdict).toException(ownFailure);
        }
        return result;
    }

    private Decoder follow() {
        channel.send(0, Topics.VOTE, workAndVote());
        try {
            return new Collectives(channel).broadcast(Topics.VERDICT, Encoder::new);
        } catch (RankFailureException e) {
            throw failures.isEmpty() && !hearVerdict() ? participant.lostAfterVote(e) : e;
        }
    }

    /** Returns null after a failure. */
    private @Nullable Decoder lead() {
        missing.set(1, channel.size());
        List<ByteBuffer> votes;
        try {
            votes = collectVotes(workAndVote());
        } catch (RuntimeException | Error e) {
            cleanUp(participant::undo);
            if (e instanceof Alarm) {
                giveVerdict();
            }
            throw e;
        }
        channel.guard(() -> {});
        if (failures.isEmpty()) {
            Encoder decided = decide(votes);
            if (decided != null) {
                tolerateLoss(() -> new Collectives(channel).broadcast(Topics.VERDICT, () -> decided));
                return new Decoder(decided.view());
            }
        }
        if (!(ownFailure instanceof OutcomeUnknownException)) {
            participant.undo();
        }
        giveVerdict();
        return null;
    }

    private @Nullable Encoder decide(List<ByteBuffer> votes) {
        try {
            return participant.decide(votes);
        } catch (RuntimeException | Error e) {
            fail(e);
            return null;
        }
    }

    /** A lost host may hold a lock on the file, and the error must not wait for the file system to give it up. */
    private void cleanUp(Runnable step) {
        Environment environment = channel.environment();
        if (channel.isBroken()) {
            environment.await(
                    CompletableFuture.runAsync(step, task -> environment.start("cairn-clean-up", true, task)),
                    CLEAN_UP_NANOS);
        } else {
            step.run();
        }
    }

    /** Once the outcome is known it stands. A rank that is lost now fails the next call, as the channel is broken. */
    private static void tolerateLoss(Runnable step) {
        try {
            step.run();
        } catch (RankFailureException e) {
            // The channel keeps the reason.
        }
    }

    private Encoder workAndVote() {
        channel.guard(() -> {
            if (hearVerdict() || hearAlarm()) {
                throw new Alarm();
            }
        });
        Encoder vote = new Encoder();
        try {
            participant.work();
            vote = participant.vote();
        } catch (Alarm e) {
            // The failure is another rank's.
        } catch (RuntimeException | Error e) {
            if (channel.isBroken()) {
                throw e;
            }
            fail(e);
        } finally {
            cleanUp(participant::release);
        }
        channel.guard(this::watchForTheEnd);
        channel.bulk().finish();
        List<Failure> failure = ownFailure == null ? List.of() : List.of(Failure.of(channel.rank(), ownFailure));
        return new Encoder().list(failure, (out, each) -> each.encode(out)).bytes(vote.view());
    }

    /** The guard of every wait after the work. */
    private void watchForTheEnd() {
        if (hearVerdict()) {
            throw new Alarm();
        }
        hearAlarm();
        // Cells that are under way are taken and dropped, so that no message outlives the call.
        channel.bulk().receiveBulk();
        if (deadline == null || !deadline.isOver()) {
            return;
        }
        deadline = null;
        if (failures.values().stream().allMatch(Failure::isDamage)) {
            // The load may fall back, which takes every rank.
            if (channel.rank() == 0 || ownFailure != null) {
                channel.warn(summary().message() + ". The call is waiting for " + late());
            }
            return;
        }
        // Rank 0 undoes the work first.
        if (channel.rank() != 0) {
            giveVerdict();
        }
        throw new Alarm();
    }

    private void fail(Throwable thrown) {
        ownFailure = thrown;
        Failure failure = Failure.of(channel.rank(), thrown);
        if (thrown instanceof OutcomeUnknownException && channel.rank() == 0) {
            // An alarm would tell the others that the work has failed for certain.
            failures.put(0, failure);
            return;
        }
        if (channel.rank() != 0) {
            channel.send(0, Topics.ALARM, failure.encode(new Encoder()));
        }
        note(failure);
    }

    private boolean hearAlarm() {
        for (Message alarm = channel.take(Channel.ANY, Topics.ALARM);
                alarm != null;
                alarm = channel.take(Channel.ANY, Topics.ALARM)) {
            note(Failure.decode(alarm.decoder()));
        }
        return !failures.isEmpty();
    }

    private void note(Failure failure) {
        if (failures.isEmpty() && channel.rank() == 0) {
            tellAll(Topics.ALARM, failure.encode(new Encoder()));
        }
        if (failures.isEmpty() || (deadline == null && !failure.isDamage())) {
            deadline = new VerdictDeadline(channel);
        }
        failures.put(failure.rank(), failure);
    }

    private boolean hearVerdict() {
        Message packet = verdict == null ? channel.take(Channel.ANY, Topics.FAILED) : null;
        if (packet != null) {
            Decoder in = packet.decoder();
            int giver = in.integer();
            allVoted |= in.flag();
            verdict = Failure.decode(in);
            if (!allVoted || giver != 0) {
                // Any control message shows that this rank is not lost.
                channel.notify(giver, Topics.BACK, new Encoder());
            }
            // The news that this rank has ended could reach those who await its broadcast before the giver's control
            // message.
            Encoder copy = verdict.encode(new Encoder().number(giver).flag(allVoted));
            for (int child : new Collectives(channel).children()) {
                channel.notify(child, Topics.FAILED, copy);
            }
        }
        return verdict != null;
    }

    /** Tells every rank directly that the call has failed, unless another rank has done so. */
    private void giveVerdict() {
        channel.showLife();
        if (hearVerdict()) {
            return;
        }
        Failure summary = summary();
        verdict = summary;
        channel.noteOverdue(channel.rank() == 0 ? missing : Channel.only(0));
        tellAll(
                Topics.FAILED,
                summary.encode(new Encoder().number(channel.rank()).flag(allVoted)));
        if (!allVoted) {
            channel.warn(summary.message() + ". The call ends without waiting for " + late());
        }
    }

    private Failure summary() {
        return Failure.verdict(kind -> participant.describeFailure(call, kind), failures.values());
    }

    private String late() {
        BitSet receivers = channel.bulk().receivers();
        return channel.name(channel.rank() != 0 ? Channel.only(0) : receivers.isEmpty() ? missing : receivers);
    }

    private void tellAll(int topic, Encoder body) {
        for (int rank = 0; rank < channel.size(); rank++) {
            if (rank != channel.rank()) {
                channel.notify(rank, topic, body);
            }
        }
    }

    private List<ByteBuffer> collectVotes(Encoder own) {
        ByteBuffer[] votes = new ByteBuffer[channel.size()];
        votes[0] = count(new Decoder(own.view()));
        while (!missing.isEmpty()) {
            Message vote = channel.await(() -> channel.take(Channel.ANY, Topics.VOTE), () -> missing);
            votes[vote.from()] = count(vote.decoder());
            missing.clear(vote.from());
        }
        allVoted = true;
        return Arrays.asList(votes);
    }

    private ByteBuffer count(Decoder vote) {
        vote.list(Failure::decode).forEach(this::note);
        return vote.view();
    }
}
