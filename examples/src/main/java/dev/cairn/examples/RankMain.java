package dev.cairn.examples;

import dev.cairn.api.CairnException;
import dev.cairn.api.Communicator;
import dev.cairn.api.ConflictException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.StorageException;
import dev.cairn.examples.common.Run;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;

/** The program that a launcher starts for each rank. With threads, it starts the ranks itself. */
public final class RankMain {
    private final Options options;
    private final Run run;
    private volatile boolean refused;

    private RankMain(Options options) {
        this.options = options;
        this.run = options.toRun();
    }

    /** Takes the arguments of {@code examples/run}. Collective. */
    public static void main(String[] args) {
        if (!new RankMain(Options.parse(Ranks.arguments(args))).succeeds(args)) {
            System.exit(1);
        }
    }

    private boolean succeeds(String[] args) {
        RankTask task = this::solve;
        try {
            switch (options.engine) {
                case "threads" -> Ranks.threads(options.ranks, task);
                case "mpi" -> Ranks.mpi(task);
                default -> Ranks.mpj(args, task);
            }
            return !refused;
        } catch (OutOfMemoryError e) {
            System.err.println("Out of memory. Lower --size, or raise the heap with JAVA_TOOL_OPTIONS=-Xmx<size>.");
            return false;
        }
    }

    private void solve(Communicator world) {
        try {
            options.example.solve(world, run);
        } catch (SchemaException e) {
            refuse(world, e, "\nResume with the example and the --size that wrote it, or choose another --out.");
        } catch (ConflictException
                | DamagedCheckpointException
                | FormatTooNewException
                | InvalidStateException
                | StorageException e) {
            refuse(world, e, "");
        }
    }

    /** A session throws these on all ranks together, so one can speak for all, and the engine ends in order. */
    private void refuse(Communicator world, CairnException cause, String advice) {
        refused = true;
        if (world.rank() == 0) {
            System.err.println(cause.getMessage() + advice);
        }
    }
}
