package dev.cairn.session.simulation;

import dev.cairn.api.Communicator;
import dev.cairn.api.RankFailureException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** One start of a program on simulated ranks, to its end or until it is killed. */
final class Job {
    static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(16);
    static final String MAIN = "main";

    final SplittableRandom random;
    final Trace trace;
    final Counts counts;
    final Disk disk;
    final Program program;
    final Scheduler scheduler;
    final Faults faults;
    final List<Host> hosts = new ArrayList<>();
    final Set<Model> committedIn = new HashSet<>();
    private final Map<String, Call> calls = new HashMap<>();

    /** After either of these, Cairn leaves a file for the next commit to remove. */
    boolean removalFailed;

    boolean outcomeUnknown;

    /** The ranks then wait for each other only briefly. */
    private boolean taskThrew;

    Job(Simulation simulation, Program program, boolean calm) {
        this.program = program;
        random = simulation.random;
        trace = simulation.trace;
        counts = simulation.counts;
        disk = simulation.disk;

        scheduler = new Scheduler(random, trace, simulation.checksAllMonitors);
        faults = new Faults(this, calm);
        for (int rank = 0; rank < program.ranks(); rank++) {
            hosts.add(new Host(this, rank));
        }
    }

    Call call(String name) {
        return calls.computeIfAbsent(name, key -> new Call(this, name));
    }

    void run() {
        counts.jobs++;
        hosts.forEach(host -> scheduler.start(host, MAIN, faults.delay(), () -> runRank(host)));
        scheduler.run();
        if (!faults.rankMissed && !taskThrew) {
            hosts.forEach(host ->
                    trace.require(host.transport.bulkMessagesUnderWay() == 0, () -> "A bulk message outlives the job"));
        }
        trace.throwViolation();
    }

    /** As a launcher runs a rank. */
    private void runRank(Host host) {
        Throwable failure = host.endpoint.finish(runProgram(host));
        host.returned = true;
        // A broken session waits only briefly for its clean-up, which a suspension can outlast.
        while (host.wasSuspended()
                && scheduler.tasksOf(host).stream().anyMatch(task -> task.name.equals("cairn-clean-up"))) {
            scheduler.sleep(faults.delay(), null);
        }
        if (!host.lost) {
            trace.require(host.openFiles == 0, () -> "Rank " + host.rank + " leaves a file open");
            trace.require(
                    scheduler.tasksOf(host).size() == 1,
                    () -> "Tasks outlive their session: " + scheduler.tasksOf(host));
        }
        killIfOnlyLostRanksAreAwaited();
        boolean clean = host.endpoint.leave(failure);
        trace.require(
                clean || faults.rankMissed || taskThrew, () -> "Rank " + host.rank + " could not end in good order");
        if (!clean) {
            host.lose();
            killIfOnlyLostRanksAreAwaited();
        }
    }

    private Throwable runProgram(Host host) {
        List<RankSteps> sessions = new ArrayList<>();
        try {
            Communicator ranks = host.endpoint.world().withTimeout(Duration.ofNanos(TIMEOUT_NANOS));
            for (Model model : program.directories()) {
                // The second session has the ranks in reverse, and so another rank 0.
                sessions.add(new RankSteps(host, model, sessions.isEmpty() ? ranks : ranks.split(0, -host.rank)));
                throwIfFatal(sessions);
            }
            for (int number = 0; number < program.steps().size(); number++) {
                Program.Step step = program.steps().get(number);
                faults.pause(host, true);
                sessions.get(step.session()).take(number, step);
                throwIfFatal(sessions);
            }
            return null;
        } catch (RuntimeException | Error e) {
            boolean judged = sessions.stream().anyMatch(session -> session.fatal == e);
            if (!judged && !host.lost && !(e instanceof RankFailureException && faults.rankMissed)) {
                trace.violation("No fault explains " + e, e);
            }
            taskThrew = true;
            return e;
        } finally {
            sessions.forEach(RankSteps::close);
        }
    }

    private static void throwIfFatal(List<RankSteps> sessions) {
        for (RankSteps session : sessions) {
            if (session.fatal != null) {
                throw session.fatal;
            }
        }
    }

    /** A rank whose task has returned waits for the others without limit, so here the launcher must end the job. */
    void killIfOnlyLostRanksAreAwaited() {
        if (hosts.stream().anyMatch(host -> host.lost) && hosts.stream().allMatch(host -> host.lost || host.returned)) {
            kill();
        }
    }

    void kill() {
        hosts.forEach(Host::lose);
    }

    boolean mayLeaveFiles() {
        return faults.rankMissed || removalFailed || outcomeUnknown;
    }

    void checkMayGo(Path file) {
        program.directories()
                .forEach(model -> trace.require(
                        model.mayDelete(file),
                        () -> file + " is deleted before the checkpoints that replace it are durable"));
    }
}
