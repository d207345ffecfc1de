package dev.cairn.examples.common;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Due;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * What the command line asks of a solver, and the time loop that all solvers share.
 *
 * @param cairn the checkpoints
 * @param size the resolution, in the solver's own terms
 * @param steps the step to reach, counted from the very first run
 * @param every the most steps between commits
 * @param signals whether signals ask for checkpoints
 * @param async whether commits go on in the background
 */
public record Run(SessionFactory cairn, int size, long steps, long every, boolean signals, boolean async) {
    /** A run that handles no signals, and waits for each commit. */
    public Run(SessionFactory cairn, int size, long steps, long every) {
        this(cairn, size, steps, every, false, false);
    }

    /** Takes steps and commits them, until the last one or until Cairn says to stop. Collective. */
    public void advance(Communicator world, Session session, LongSupplier step, Runnable takeStep) {
        advance(world, session, step, () -> {}, takeStep);
    }

    /** The same, with work that opens each transaction. Collective. */
    @SuppressWarnings("FutureReturnValueIgnored") // The next commit throws the failure of a background one.
    public void advance(Communicator world, Session session, LongSupplier step, Runnable prepare, Runnable takeStep) {
        reportStart(world, session, step.getAsLong());
        if (signals) {
            reportProcesses(world);
        }
        Due due = Due.NO;
        while (step.getAsLong() < steps && !due.stop()) {
            session.begin();
            prepare.run();
            long latest = nextCommit(step.getAsLong());
            do {
                takeStep.run();
                due = session.checkpointDue();
            } while (step.getAsLong() < latest && !due.checkpoint());
            long reached = step.getAsLong();
            // After the last commit there is no work to hide it behind.
            if (async && reached < steps && !due.stop()) {
                session.commitAsync().thenAccept(report -> reportCommit(world, report, reached));
            } else {
                reportCommit(world, session.commit(), reached);
            }
        }
        if (step.getAsLong() < steps && world.rank() == 0) {
            System.out.println("Stopped at step " + step.getAsLong() + ". Run again to resume.");
        }
    }

    private static void reportProcesses(Communicator world) {
        double[] ids = world.allGather((double) ProcessHandle.current().pid());
        if (world.rank() == 0) {
            System.out.println("SIGUSR1 commits, and SIGTERM commits and stops. Send them to any of these processes: "
                    + Arrays.stream(ids)
                            .distinct()
                            .mapToObj(id -> String.valueOf((long) id))
                            .collect(Collectors.joining(" ")));
        }
    }

    /** The first step after this one that is to be committed. */
    public long nextCommit(long step) {
        return step + Math.min(every - step % every, steps - step);
    }

    /** Says on rank 0 where the run begins. */
    public void reportStart(Communicator world, Session session, long step) {
        if (world.rank() != 0) {
            return;
        }
        Checkpoint from = session.restoredFrom().orElse(null);
        if (from == null) {
            System.out.println("Starting at step 0 on " + ranks(world.size()) + ".");
        } else if (step < steps) {
            System.out.println("Resuming at step " + step + " on " + ranks(world.size()) + " from " + from.path()
                    + ", which " + ranks(from.rankCount()) + " wrote.");
        } else {
            System.out.println("Nothing to do: " + from.path() + " is at step " + step + ". Raise --steps to go on.");
        }
    }

    /** Says on rank 0 what was committed. */
    public void reportCommit(Communicator world, CommitReport report, long step) {
        if (world.rank() == 0) {
            System.out.println("Committed step " + step + " of " + steps + " to "
                    + report.checkpoint().path() + ".");
        }
    }

    private static String ranks(int count) {
        return count == 1 ? "1 rank" : count + " ranks";
    }
}
