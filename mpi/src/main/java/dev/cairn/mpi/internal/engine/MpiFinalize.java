package dev.cairn.mpi.internal.engine;

import static dev.cairn.mpi.internal.engine.MpiCalls.check;

import com.sun.jna.Callback;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** Hears of {@code MPI_Finalize} in the standard's way: that call first deletes the attributes of MPI_COMM_SELF. */
final class MpiFinalize extends FinalizeHooks {
    private static final int SUCCESS = 0;

    public interface CopyFunction extends Callback {
        int invoke(long comm, int key, long state, long value, long copy, Pointer copied);
    }

    public interface DeleteFunction extends Callback {
        int invoke(long comm, int key, long value, long state);
    }

    // Fields, because MPI's pointers do not keep the two functions alive.
    private final CopyFunction copyNothing = (comm, key, state, value, copy, copied) -> {
        copied.setInt(0, 0);
        return SUCCESS;
    };
    private final DeleteFunction runHooks = (comm, key, value, state) -> {
        run();
        return SUCCESS;
    };

    /** The caller keeps this object for as long as MPI runs. */
    MpiFinalize(NativeLibrary library, MpiAbi abi) {
        int[] key = new int[1];
        check(
                library.getFunction("MPI_Comm_create_keyval").invokeInt(new Object[] {copyNothing, runHooks, key, 0L}),
                "MPI_Comm_create_keyval");
        check(MpiCalls.commSetAttr(abi.commSelf(), key[0], 0), "MPI_Comm_set_attr");
    }
}
