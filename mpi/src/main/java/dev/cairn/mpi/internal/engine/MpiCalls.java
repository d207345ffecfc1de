package dev.cairn.mpi.internal.engine;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Native;
import dev.cairn.api.RankFailureException;
import java.util.Locale;
import java.util.function.ToIntFunction;

/**
 * MPI's C functions, mapped directly. Handles and addresses are longs: on 64-bit systems an int handle travels in the
 * same register as a pointer, so one mapping serves every ABI.
 */
final class MpiCalls {
    /** Turns {@code commDup} into {@code MPI_Comm_dup}. */
    static final FunctionMapper C_NAMES = (library, method) -> {
        String words = method.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
        return "MPI_" + Character.toUpperCase(words.charAt(0)) + words.substring(1);
    };

    private static final int MAX_ERROR_STRING = 1024;

    private MpiCalls() {}

    static void check(int code, String function) {
        if (code != 0) {
            byte[] text = new byte[MAX_ERROR_STRING];
            errorString(code, text, new int[1]);
            throw new RankFailureException(function + " failed with code " + code + ": " + Native.toString(text));
        }
    }

    /** The number that a function puts in its output argument. */
    static int query(ToIntFunction<int[]> call, String function) {
        int[] answer = new int[1];
        check(call.applyAsInt(answer), function);
        return answer[0];
    }

    static native int initialized(int[] flag);

    static native int finalized(int[] flag);

    static native int initThread(long argc, long argv, int required, int[] provided);

    static native int queryThread(int[] provided);

    static native int abort(long comm, int exitCode);

    static native int errorString(int code, byte[] text, int[] length);

    static native int commTestInter(long comm, int[] flag);

    static native int commDup(long comm, long duplicate);

    static native int commFree(long commAddress);

    static native int commSetErrhandler(long comm, long handler);

    static native int commSetAttr(long comm, int key, long value);

    static native int commRank(long comm, int[] rank);

    static native int commSize(long comm, int[] size);

    static native int isend(long buffer, int count, long type, int to, int tag, long comm, long request);

    static native int issend(long buffer, int count, long type, int to, int tag, long comm, long request);

    static native int irecv(long buffer, int count, long type, int from, int tag, long comm, long request);

    static native int iprobe(int from, int tag, long comm, long flag, long status);

    static native int ibarrier(long comm, long request);

    static native int getCount(long status, long type, long count);

    static native int test(long request, long flag, long status);
}
