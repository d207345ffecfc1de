package dev.cairn.session.internal.timing;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Due;
import dev.cairn.api.io.Storage;
import dev.cairn.session.internal.agreement.Gate;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in {@code checkpointDue()}: every rank votes with its signals, and rank 0 decides.
 *
 * <p>Each commit calls {@link #started()}, and then {@link #committed} or {@link #failed()} before the next one starts.
 * The last two are thread-safe; the rest is for the session's thread.
 */
public final class Scheduler implements AutoCloseable {
    public static final String CALL = "checkpointDue()";

    private static final List<Due> ANSWERS = List.of(Due.values());

    private final int rank;
    private final Host host;
    private final Consumer<String> warnings;
    private final Timetable timetable;
    /** A request to stop stands for good, so only the others have echoes that matter. */
    private final SignalInbox checkpointSignals;

    private volatile boolean stopSignalled;
    private boolean saidStop;
    private boolean stopServed;
    private long callsSinceCommit;

    private final List<TriggerFile> files = new ArrayList<>();
    private final List<Runnable> subscriptions = new ArrayList<>();
    private final Map<String, List<Runnable>> signalListeners = new HashMap<>();
    private @Nullable SlurmJob slurmJob;
    private Duration slurmMargin = Duration.ZERO;

    public Scheduler(int rank, Consumer<String> warnings) {
        this(rank, warnings, Host.real(warnings));
    }

    Scheduler(int rank, Consumer<String> warnings, Host host) {
        this.rank = rank;
        this.warnings = warnings;
        this.host = host;
        timetable = new Timetable(host);
        checkpointSignals = new SignalInbox(host);
    }

    /**
     * Starts to follow a policy, and installs its signal handlers.
     *
     * @param storage makes a stack of layers for a trigger file, apart from the one that a commit may be using
     */
    public void follow(CheckpointPolicy policy, Path directory, Supplier<Storage> storage) {
        if (policy instanceof CheckpointPolicy.AnyOf any) {
            any.parts().forEach(part -> follow(part, directory, storage));
        } else if (policy instanceof CheckpointPolicy.OnSignal on) {
            Runnable listener = on.answer().stop() ? () -> stopSignalled = true : checkpointSignals::arrive;
            subscriptions.add(host.listen(on.signal(), listener));
            signalListeners
                    .computeIfAbsent(on.signal(), name -> new ArrayList<>())
                    .add(listener);
        } else if (rank != 0) {
            return;
        } else if (policy instanceof CheckpointPolicy.OnFile on) {
            files.add(new TriggerFile(storage.get(), directory.resolve(on.file()), on.answer(), warnings));
        } else if (policy instanceof CheckpointPolicy.Every every) {
            timetable.every(every.interval());
        } else if (policy instanceof CheckpointPolicy.YoungDaly optimum) {
            timetable.expectFailuresEvery(optimum.meanTimeBetweenFailures());
        } else if (policy instanceof CheckpointPolicy.Deadline deadline) {
            warnIfPassed(deadline.end(), deadline.margin());
            timetable.endBy(deadline.end(), deadline.margin());
        } else {
            endWithSlurmJob(((CheckpointPolicy.SlurmDeadline) policy).margin());
        }
    }

    /** Takes the signals that came before this session. Call it after {@link #follow}, so that none finds no handler. */
    public void adopt(EarlySignals early) {
        for (String signal : early.handOver()) {
            signalListeners.getOrDefault(signal, List.of()).forEach(Runnable::run);
        }
    }

    private void endWithSlurmJob(Duration margin) {
        if (slurmJob == null) {
            slurmJob = new SlurmJob(host, margin, warnings);
        }
        slurmMargin = margin.compareTo(slurmMargin) > 0 ? margin : slurmMargin;
        warnIfPassed(slurmJob.end(), margin);
    }

    private void warnIfPassed(Instant end, Duration margin) {
        if (Host.secondsOf(margin) >= end.getEpochSecond() - host.now().getEpochSecond() + 1) {
            warnings.accept(
                    "The deadline " + end + ", less its margin of " + margin + ", has already passed, so the first "
                            + CALL + " says to stop. Give a later deadline or a smaller margin");
        }
    }

    /** Collective. If the gate refuses, every request stays for the next call. */
    public Due due(Gate gate) {
        files.forEach(file -> timetable.request(file.look(host.seconds())));
        if (slurmJob != null) {
            timetable.jobEndsAt(slurmJob.end(), slurmMargin);
        }
        long vote = (checkpointSignals.hasNews() ? bit(Due.CHECKPOINT) : 0)
                | (stopSignalled ? bit(Due.CHECKPOINT_AND_STOP) : 0);
        long verdict = gate.poll(CALL, vote, this::decide);
        if ((verdict & bit(Due.CHECKPOINT)) != 0) {
            checkpointSignals.agreed();
        }
        Due answer = ANSWERS.get((int) (verdict >> ANSWERS.size()));
        saidStop |= answer.stop();
        callsSinceCommit++;
        return answer;
    }

    public boolean hasSaidStop() {
        return saidStop;
    }

    /** A program that commits and only then asks has nothing left to save. */
    public boolean isStopIgnored() {
        return saidStop && !stopServed && callsSinceCommit > 1;
    }

    /** The votes, with the answer in the bits above them. */
    private long decide(long votes) {
        for (Due request : ANSWERS) {
            if ((votes & bit(request)) != 0) {
                timetable.request(request);
            }
        }
        return votes | (long) ANSWERS.indexOf(timetable.decide()) << ANSWERS.size();
    }

    private static long bit(Due request) {
        return 1L << ANSWERS.indexOf(request);
    }

    /** A commit is about to read the state, and so serves the requests made until now. */
    public void started() {
        stopServed = saidStop;
        callsSinceCommit = 0;
        timetable.started();
    }

    /** The checkpoint is durable. Both times count from {@link #started()}. */
    public void committed(Duration blocked, Duration untilDurable) {
        timetable.committed(Host.secondsOf(blocked), Host.secondsOf(untilDurable));
    }

    /** The commit failed, or its outcome is unknown. What was due is due again, after a pause. */
    public void failed() {
        timetable.failed();
    }

    /** Gives the signals back, and stops asking Slurm. */
    @Override
    public void close() {
        if (slurmJob != null) {
            slurmJob.close();
        }
        subscriptions.forEach(Runnable::run);
        subscriptions.clear();
    }
}
