package dev.cairn.mpi;

import dev.cairn.api.CairnException;
import dev.cairn.mpi.internal.engine.Mpj;
import dev.cairn.mpi.internal.engine.NativeMpi;
import dev.cairn.mpi.internal.engine.StartedEngine;
import dev.cairn.mpi.internal.engine.ThreadTransport;
import java.util.Arrays;
import java.util.Objects;

/**
 * Starts ranks on one of three engines, or borrows those that the application has.
 *
 * <pre>{@code
 * Ranks.threads(4, world -> System.out.println(world.rank() + " of " + world.size()));
 * }</pre>
 *
 * <p>A task's failure is passed on: an unchecked one as it is, a checked one as the cause of a {@link CairnException}.
 * Cairn sends only on a duplicate of the communicator, so it never disturbs the application's own messages.
 */
public final class Ranks {
    private Ranks() {}

    /**
     * Runs the task on threads of this JVM, and returns when all have ended. Local.
     *
     * <p>If ranks fail, this throws the root cause, with a few of the other failures suppressed. Ranks that are still
     * running five seconds after a failure are interrupted and left behind. If the calling thread is
     * interrupted, so are the ranks; they get the same five seconds to end, and this throws.
     */
    public static void threads(int count, RankTask task) {
        new ThreadRanks(ThreadTransport.create(count), Objects.requireNonNull(task, "task")).run();
    }

    /**
     * Runs the task as one rank of a job that {@code mpirun} or {@code srun} has started. Collective.
     *
     * <p>Unless the application has initialised MPI, this does so and finalises it, which a process can do only once.
     * The system property {@code cairn.mpi.library} names the library; by default it is the launcher's. If ranks are
     * stuck or lost after a failure, this does not return: it prints the error and aborts the job.
     */
    public static void mpi(RankTask task) {
        Objects.requireNonNull(task, "task");
        run(NativeMpi.load().start(), task);
    }

    /**
     * Runs the task as one rank of an MPJ Express job. Collective.
     *
     * <p>Unless the application has initialised MPJ Express, this does so and finalises it. If ranks are stuck or lost
     * after a failure, this does not return: it prints the error and exits with 1.
     *
     * @param args the arguments of {@code main}, unchanged; {@link #arguments} gives the program's own
     */
    public static void mpj(String[] args, RankTask task) {
        Objects.requireNonNull(task, "task");
        run(Mpj.start(args), task);
    }

    /** The arguments of {@code main} without those that MPJ Express puts in front, if there are any. Local. */
    public static String[] arguments(String[] args) {
        return Arrays.copyOfRange(args, Mpj.launcherArguments(args), args.length);
    }

    /** Borrows the ranks of an {@code mpi.Intracomm} of MPJ Express. Collective on that communicator. */
    public static BorrowedRanks wrapMpj(Object intracomm) {
        return new BorrowedRanks(Mpj.open(intracomm));
    }

    /** Borrows the ranks of a native communicator, given the value of its {@code MPI_Comm}. Collective on it. */
    public static BorrowedRanks wrapCHandle(long handle) {
        return new BorrowedRanks(NativeMpi.load().open(handle));
    }

    /** Borrows the ranks of a native communicator, given what {@code MPI_Comm_c2f} returns. Collective on it. */
    public static BorrowedRanks wrapFortranHandle(int handle) {
        return new BorrowedRanks(NativeMpi.load().openFortran(handle));
    }

    private static void run(StartedEngine engine, RankTask task) {
        BorrowedRanks ranks = new BorrowedRanks(engine.openWorld());
        Throwable failure = ranks.failureOf(task);
        ranks.leaveOrAbort(failure);
        Failures.passOn(failure, engine::stop);
    }
}
