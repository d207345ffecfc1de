package dev.cairn.session.simulation;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.Session;
import dev.cairn.api.TransactionException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Takes one rank through the steps of one session, and has the model judge each outcome. */
final class RankSteps {
    /** A wait may begin after an early verdict, and is looked at only so often. */
    private static final long MAX_WAIT_NANOS = Job.TIMEOUT_NANOS * 11 / 10 + TimeUnit.SECONDS.toNanos(6);

    /** With no rank lost or suspended, a call takes only the time of its messages and file operations. */
    private static final long MAX_CALL_NANOS = Job.TIMEOUT_NANOS / 2;

    /** A rank that has failed does not wait out the timeout for one that is stuck or lost. */
    private static final long MAX_NANOS_AFTER_FAILURE = TimeUnit.SECONDS.toNanos(7);

    private static final long NONE = Long.MAX_VALUE;

    private final Host host;
    private final Job job;
    private final Model model;
    private final int rank;
    private Session session;
    private State state;

    /** What the session last committed or loaded, as far as this rank knows. */
    private Attempt current;

    private final List<CompletableFuture<?>> futures = new ArrayList<>();

    /** The start of a background commit whose failure a later call may throw. */
    private long unwatchedSince = NONE;

    /** What the rank's task is to throw. */
    CairnException fatal;

    RankSteps(Host host, Model model, Communicator ranks) {
        this.host = host;
        this.model = model;
        job = host.job;
        rank = ranks.rank();
        call(
                job.call("openSession() in " + model.settings.directory()),
                null,
                () -> session = model.factory.openSession(ranks));
        state = session == null ? null : new State(session, rank);
    }

    void take(int number, Program.Step step) {
        if (session == null) {
            return;
        }
        String name = "step " + number + ", " + step.action();
        switch (step.action()) {
            case RESTART, GO_BACK, RELOAD -> load(name, step);
            case ROLLBACK -> rollBack(name, step);
            default -> commit(name, step);
        }
    }

    private void rollBack(String name, Program.Step step) {
        state.prepare(step.attempt());
        step.attempt().definiteFailure = new Throwable("It was rolled back");
        if (step.rank() < 0 || step.rank() == rank) {
            session.rollback();
        } else if (call(job.call(name), TransactionException.class, session::commit) == null) {
            judge(() -> model.fail(step.attempt(), null));
            job.trace.violation(name + " committed what a rank had rolled back", null);
        }
    }

    private void commit(String name, Program.Step step) {
        Attempt attempt = step.attempt();
        Call call = job.call(name);
        state.prepare(attempt);
        CairnException failure = call(call, null, () -> {
            if (step.action() == Program.Action.COMMIT) {
                committed(attempt, session.commit());
            } else {
                watch(name, step, session.commitAsync(), call.startedAt);
            }
        });
        state.overwrite();
        if (failure != null) {
            failed(attempt, failure);
        } else if (step.action() == Program.Action.COMMIT_ASYNC_UNWATCHED) {
            unwatchedSince = call.startedAt;
        }
    }

    private void watch(String name, Program.Step step, CompletableFuture<CommitReport> future, long startedAt) {
        futures.add(future);
        if (step.action() == Program.Action.COMMIT_ASYNC_UNWATCHED) {
            future.thenAccept(report -> committed(step.attempt(), report));
            return;
        }
        Call background = job.call(name + " in the background");
        future.whenComplete((report, thrown) -> {
            if (thrown == null) {
                judge(() -> background.ended("success"));
                committed(step.attempt(), report);
            } else {
                judge(() -> background.failed((CairnException) thrown, startedAt, null));
                failed(step.attempt(), thrown);
            }
        });
    }

    private void committed(Attempt attempt, CommitReport report) {
        current = attempt;
        judge(() -> {
            job.counts.commits += attempt.acknowledged ? 0 : 1;
            job.counts.reusingCommits += attempt.acknowledged || report.bytesReused() == 0 ? 0 : 1;
            job.committedIn.add(model);
            model.acknowledge(attempt, report.checkpoint());
        });
    }

    private void failed(Attempt attempt, Throwable failure) {
        if (!(failure instanceof OutcomeUnknownException)) {
            judge(() -> {
                job.counts.failedCommits += attempt.definiteFailure == null ? 1 : 0;
                model.fail(attempt, failure);
            });
        }
    }

    private void load(String name, Program.Step step) {
        Attempt oldest = switch (step.action()) {
            case RESTART -> model.oldestForRestart();
            case GO_BACK -> step.attempt();
            default -> current;
        };
        boolean meetsDamage = step.action() == Program.Action.GO_BACK
                ? oldest.damaged
                : oldest == null && model.present().stream().anyMatch(attempt -> attempt.damaged);
        Checkpoint[] loaded = new Checkpoint[1];
        state.prepareLoad(step.layout());
        Call call = job.call(name);
        CairnException failure = call(call, meetsDamage ? DamagedCheckpointException.class : null, () -> {
            switch (step.action()) {
                case RESTART -> loaded[0] = session.load().orElse(null);
                case RELOAD -> loaded[0] = session.reload().orElse(null);
                default -> {
                    session.load(oldest.checkpoint);
                    loaded[0] = session.restoredFrom().orElseThrow();
                }
            }
        });
        if (failure == null) {
            judge(() -> checkLoad(call, step.action(), oldest, loaded[0]));
        }
        if (failure == null && loaded[0] != null && step.withPatches()) {
            loadPatches(job.call(name + " of patches"));
        }
    }

    private void checkLoad(Call call, Program.Action action, Attempt oldest, Checkpoint checkpoint) {
        Attempt loaded = checkpoint == null ? null : model.attemptOf(checkpoint);
        job.call(call.name + ", its choice").ended(String.valueOf(loaded));
        // A background commit may have ended during the call.
        Attempt floor = action == Program.Action.RELOAD ? current : oldest;
        boolean right = loaded == null
                ? floor == null
                        && (action == Program.Action.RELOAD || model.present().isEmpty())
                : floor == null || loaded == floor || (loaded.number > floor.number && mayFollow(action, loaded));
        if (!right) {
            throw new AssertionError(
                    call.name + " gave " + loaded + " in place of " + floor + ", of " + model.present());
        }
        if (loaded != null) {
            current = loaded;
            job.counts.loads += rank == 0 ? 1 : 0;
            call.loadedShare(rank, state.checkLoaded(loaded), loaded.layout.totalRows());
        }
    }

    /** Damage may lie in a gap of the file, and a commit of this job may exist although nobody could say so. */
    private boolean mayFollow(Program.Action action, Attempt loaded) {
        return action == Program.Action.RESTART
                ? loaded.damaged
                : action == Program.Action.RELOAD && !model.present().contains(loaded);
    }

    private void loadPatches(Call call) {
        List<State.Patch> patches = new ArrayList<>();
        if (call(call, null, () -> patches.addAll(state.loadPatches())) == null) {
            judge(() -> call.loadedShare(rank, State.checkPatches(current, patches), State.sumOfLabels(current)));
        }
    }

    void close() {
        if (session != null) {
            // It is local, so the ranks need not agree.
            call(new Call(job, "close()"), null, session::close);
            judge(() -> job.trace.require(
                    futures.stream().allMatch(CompletableFuture::isDone), () -> "A commit outlives close()"));
        }
    }

    /** Makes a call, and returns its failure or null. */
    private CairnException call(Call call, Class<?> expected, Runnable action) {
        host.log("calls", call.name, 0);
        long start = job.scheduler.now();
        host.callbackFailedAt = -1;
        CairnException failure = failureOf(action);
        long took = job.scheduler.now() - start - job.faults.suspendedNanos;
        host.log("returns", failure == null ? "" : failure, 0);
        judge(() -> {
            job.trace.require(
                    took <= (job.faults.rankMissed ? MAX_WAIT_NANOS : MAX_CALL_NANOS),
                    () -> call.name + " took " + took + " ns");
            job.trace.require(
                    Thread.currentThread().isInterrupted() == host.interrupted,
                    () -> call.name + " changed the interrupt flag");
            job.trace.require(
                    host.callbackFailedAt < 0
                            || (failure != null
                                    && host.runningNanos() - host.callbackFailedAt <= MAX_NANOS_AFTER_FAILURE),
                    () -> call.name + " did not fail soon after its callback had");
            if (failure == null) {
                call.ended("success");
                unwatchedSince = NONE;
            } else {
                call.failed(failure, Math.min(call.startedAt, unwatchedSince), expected);
            }
        });
        if (job.random.nextBoolean()) {
            Thread.interrupted();
            host.interrupted = false;
        }
        if (failure instanceof RankFailureException
                || (failure != null && expected == null && job.program.endsAtFailure())) {
            fatal = failure;
        }
        return failure;
    }

    private CairnException failureOf(Runnable action) {
        try {
            action.run();
            return null;
        } catch (CairnException e) {
            return e;
        } catch (RuntimeException | Error e) {
            if (!host.lost) {
                job.trace.violation("A call threw " + e + ", which is no CairnException", e);
            }
            return new RankFailureException("The rank gives up", e);
        }
    }

    private void judge(Runnable check) {
        try {
            if (!host.lost) {
                check.run();
            }
        } catch (RuntimeException | AssertionError e) {
            job.trace.violation("On rank " + host.rank + ": " + e.getMessage(), e);
        }
    }
}
