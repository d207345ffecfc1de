package dev.cairn.mpi.internal.engine;

import static dev.cairn.mpi.internal.engine.MpiCalls.check;
import static dev.cairn.mpi.internal.engine.MpiCalls.query;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import dev.cairn.api.CairnException;
import org.jspecify.annotations.Nullable;

/** The one native MPI library of this process. */
public final class NativeMpi {
    private static @Nullable NativeMpi loaded;

    final NativeLibrary library;
    final MpiAbi abi;
    private @Nullable MpiFinalize finalize;

    private NativeMpi(NativeLibrary library) {
        this.library = library;
        this.abi = MpiAbi.of(library);
        Native.register(MpiCalls.class, library);
    }

    public static synchronized NativeMpi load() {
        if (loaded == null) {
            loaded = new NativeMpi(MpiLibrary.load());
        }
        return loaded;
    }

    /** Initialises MPI, unless the application has. */
    public StartedEngine start() {
        boolean ours = !isRunning();
        if (ours) {
            check(
                    SignalHandlers.keepDuring(() -> MpiCalls.initThread(0, 0, abi.threadMultiple(), new int[1])),
                    "MPI_Init_thread");
            checkLauncherMatches();
        }
        return new StartedEngine() {
            @Override
            public WireTransport openWorld() {
                return open(abi.commWorld());
            }

            @Override
            public void stop() {
                if (ours && !isFinalized()) {
                    check(library.getFunction("MPI_Finalize").invokeInt(new Object[0]), "MPI_Finalize");
                }
            }
        };
    }

    private synchronized FinalizeHooks finalizeHooks() {
        if (finalize == null) {
            finalize = new MpiFinalize(library, abi);
        }
        return finalize;
    }

    private void abort() {
        MpiCalls.abort(abi.commWorld(), 1);
        Runtime.getRuntime().halt(1);
    }

    /** A transport on a duplicate of the communicator with this C handle. Collective. */
    public WireTransport open(long handle) {
        requireRunning();
        long comm = abi.intHandles() ? (int) handle : handle;
        if (comm == 0 || comm == abi.commNull()) {
            throw new CairnException("The handle is MPI_COMM_NULL, or no communicator of " + library.getFile()
                    + ". Wrap a communicator only on the ranks that belong to it.");
        }
        if (query(flag -> MpiCalls.commTestInter(comm, flag), "MPI_Comm_test_inter") != 0) {
            throw new CairnException("The handle is an intercommunicator. Merge it, or wrap one of its groups.");
        }
        boolean threadMultiple = query(MpiCalls::queryThread, "MPI_Query_thread") == abi.threadMultiple();
        // A library may start its network only at the first message.
        Wire wire = SignalHandlers.keepDuring(() -> new MpiWire(abi, comm, threadMultiple));
        return new WireTransport(wire, finalizeHooks(), this::abort);
    }

    /** A transport on a duplicate of the communicator with this Fortran handle. Collective. */
    public WireTransport openFortran(int handle) {
        requireRunning();
        return open(abi.fromFortran(library, handle));
    }

    private void requireRunning() {
        if (!isRunning()) {
            throw new CairnException("MPI is not initialised in " + library.getFile() + ". Call MPI_Init_thread first,"
                    + " or name the application's library with -D" + MpiLibrary.PROPERTY + "=PATH.");
        }
    }

    private static boolean isFinalized() {
        return query(MpiCalls::finalized, "MPI_Finalized") != 0;
    }

    private static boolean isRunning() {
        if (isFinalized()) {
            throw new CairnException("MPI has been finalised, and a process cannot start it again."
                    + " Do all the work in one call of Ranks.mpi.");
        }
        return query(MpiCalls::initialized, "MPI_Initialized") != 0;
    }

    /** Under a foreign launcher each process believes that it is the whole job, and would write its own checkpoint. */
    private void checkLauncherMatches() {
        int size = query(answer -> MpiCalls.commSize(abi.commWorld(), answer), "MPI_Comm_size");
        int launched = MpiLibrary.launchedRanks();
        if (size == 1 && launched > 1) {
            throw new CairnException("The launcher started " + launched + " ranks, but " + library.getFile()
                    + " sees only this one. Use that library's own mpirun or the matching srun --mpi=TYPE,"
                    + " or name the launcher's library with -D" + MpiLibrary.PROPERTY + "=PATH.");
        }
    }
}
