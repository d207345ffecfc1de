package dev.cairn.mpi.internal.engine;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.cairn.api.CairnException;

/** The constants and layouts in which the three families of MPI libraries differ. Handles are widened to a long. */
record MpiAbi(
        boolean intHandles,
        long commWorld,
        long commSelf,
        long commNull,
        long byteType,
        long errorsReturn,
        int anySource,
        int threadMultiple,
        int statusSourceOffset) {
    private static final MpiAbi MPICH =
            new MpiAbi(true, 0x44000000, 0x44000001, 0x04000000, 0x4c00010d, 0x54000001, -2, 3, 8);
    private static final MpiAbi STANDARD = new MpiAbi(false, 0x101, 0x102, 0x100, 0x247, 0x143, -1, 4096, 0);

    static MpiAbi of(NativeLibrary library) {
        if (exports(library, "MPI_Abi_get_version")) {
            int[] major = {-1};
            // A library with an ABI of its own may export this too, and answers -1.
            library.getFunction("MPI_Abi_get_version").invokeInt(new Object[] {major, new int[1]});
            if (major[0] == 1) {
                return STANDARD;
            }
        }
        if (exports(library, "ompi_mpi_comm_world")) {
            return new MpiAbi(
                    false,
                    address(library, "ompi_mpi_comm_world"),
                    address(library, "ompi_mpi_comm_self"),
                    address(library, "ompi_mpi_comm_null"),
                    address(library, "ompi_mpi_byte"),
                    address(library, "ompi_mpi_errors_return"),
                    -1,
                    3,
                    0);
        }
        if (exports(library, "MPIR_Dup_fn")) {
            return MPICH;
        }
        throw new CairnException(library.getFile() + " is not an MPI library with the Open MPI, MPICH or MPI 5 ABI."
                + " Name one with -D" + MpiLibrary.PROPERTY + "=PATH.");
    }

    /** The C handle of a communicator that Fortran knows by this number. */
    long fromFortran(NativeLibrary library, int handle) {
        if (intHandles) {
            return handle;
        }
        String converter = equals(STANDARD) ? "MPI_Comm_fromint" : "MPI_Comm_f2c";
        return library.getFunction(converter).invokeLong(new Object[] {handle});
    }

    /** A program that is linked to the library holds the copy of a variable that counts, so it is asked first. */
    private static long address(NativeLibrary library, String variable) {
        NativeLibrary process = NativeLibrary.getProcess();
        return Pointer.nativeValue((exports(process, variable) ? process : library).getGlobalVariableAddress(variable));
    }

    private static boolean exports(NativeLibrary library, String symbol) {
        try {
            library.getGlobalVariableAddress(symbol);
            return true;
        } catch (UnsatisfiedLinkError absent) {
            return false;
        }
    }
}
