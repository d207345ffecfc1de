package dev.cairn.mpi.internal.engine;

import static dev.cairn.mpi.internal.engine.MpiCalls.check;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import dev.cairn.api.CairnException;
import org.jspecify.annotations.Nullable;

/** The one native MPI library of this process. */
public final class NativeMpi implements Library {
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

    @Override
    public synchronized FinalizeHooks finalizeHooks() {
        if (finalize == null) {
            finalize = new MpiFinalize(library, abi);
        }
        return finalize.hooks();
    }

    @Override
    public void abort() {
        MpiCalls.abort(abi.commWorld(), 1);
        Runtime.getRuntime().halt(1);
    }

    /** A transport on a duplicate of the communicator with this C handle. Collective. */
    public WireTransport open(long handle) {
        requireRunning();
        long comm = abi.intHandles() ? (int) handle : handle;
        if (comm == 0 || comm == abi.commNull()) {
            throw new CairnException("The handle is MPI_COMM_NULL, or no communicator of " + MpiLibrary.nameOf(library)
                    + ". Wrap a communicator only on the ranks that belong to it.");
        }
        int[] answer = new int[1];
        check(MpiCalls.commTestInter(comm, answer), "MPI_Comm_test_inter");
        if (answer[0] != 0) {
            throw new CairnException("The handle is an intercommunicator. Merge it, or wrap one of its groups.");
        }
        check(MpiCalls.queryThread(answer), "MPI_Query_thread");
        // A library may start its network only at the first message.
        return new WireTransport(
                SignalHandlers.keepDuring(() -> new MpiWire(abi, comm, answer[0] == abi.threadMultiple())), this);
    }

    /** A transport on a duplicate of the communicator with this Fortran handle. Collective. */
    public WireTransport openFortran(int handle) {
        requireRunning();
        return open(abi.fromFortran(library, handle));
    }

    private void requireRunning() {
        if (!isRunning()) {
            throw new CairnException(
                    "MPI is not initialised in " + MpiLibrary.nameOf(library) + ". Call MPI_Init_thread first,"
                            + " or name the application's library with -D" + MpiLibrary.PROPERTY + "=PATH.");
        }
    }

    private static boolean isFinalized() {
        int[] flag = new int[1];
        check(MpiCalls.finalized(flag), "MPI_Finalized");
        return flag[0] != 0;
    }

    private static boolean isRunning() {
        if (isFinalized()) {
            throw new CairnException("MPI has been finalised, and a process cannot start it again."
                    + " Do all the work in one call of Ranks.mpi.");
        }
        int[] flag = new int[1];
        check(MpiCalls.initialized(flag), "MPI_Initialized");
        return flag[0] != 0;
    }

    /** Under a foreign launcher each process believes that it is the whole job, and would write its own checkpoint. */
    private void checkLauncherMatches() {
        int[] size = new int[1];
        check(MpiCalls.commSize(abi.commWorld(), size), "MPI_Comm_size");
        int launched = MpiLibrary.launchedRanks(System.getenv());
        if (size[0] == 1 && launched > 1) {
            throw new CairnException("The launcher started " + launched + " ranks, but " + MpiLibrary.nameOf(library)
                    + " sees only this one. Use that library's own mpirun or the matching srun --mpi=TYPE,"
                    + " or name the launcher's library with -D" + MpiLibrary.PROPERTY + "=PATH.");
        }
    }
}
