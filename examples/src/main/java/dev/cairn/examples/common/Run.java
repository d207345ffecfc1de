package dev.cairn.examples.common;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;

/**
 * What the command line asks of a solver.
 *
 * @param cairn the checkpoints
 * @param size the resolution, in the solver's own terms
 * @param steps the step to reach, counted from the very first run
 * @param every the steps between commits
 */
public record Run(SessionFactory cairn, int size, long steps, long every) {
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
