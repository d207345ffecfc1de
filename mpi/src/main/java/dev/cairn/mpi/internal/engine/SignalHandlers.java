package dev.cairn.mpi.internal.engine;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import dev.cairn.api.internal.Environment;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Keeps the signal handlers of the process from an MPI library and the network libraries under it. The JVM uses SIGSEGV
 * for null checks and safepoints, and dies if one of them takes it over.
 */
final class SignalHandlers {
    private static final int LAST_SIGNAL = 64;
    /** More than a {@code struct sigaction} takes anywhere. It is opaque but for its first member, the handler. */
    private static final int ACTION_BYTES = 256;

    private static final long SIG_DFL = 0;
    private static final long PATROL_NANOS = 200_000;

    private final Function sigaction =
            NativeLibrary.getInstance(Platform.C_LIBRARY_NAME).getFunction("sigaction");
    private final Map<Integer, Memory> saved = new LinkedHashMap<>();
    private final Memory present = new Memory(ACTION_BYTES);
    private boolean over;

    private SignalHandlers() {
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
            Memory action = new Memory(ACTION_BYTES);
            if (sigaction.invokeInt(new Object[] {signal, null, action}) == 0 && action.getLong(0) != SIG_DFL) {
                saved.put(signal, action);
            }
        }
    }

    /** Makes a call into the library, and puts back every handler that it replaces. */
    static <T> T keepDuring(Supplier<T> call) {
        SignalHandlers handlers = new SignalHandlers();
        // MPI_Init can take minutes, and the JVM's other threads run on meanwhile.
        Environment.REAL.start("cairn-signals", true, () -> {
            while (handlers.restore(false)) {
                LockSupport.parkNanos(PATROL_NANOS);
            }
        });
        try {
            return call.get();
        } finally {
            handlers.restore(true);
        }
    }

    /** Returns false, and does nothing, after the last time. */
    private synchronized boolean restore(boolean last) {
        if (over) {
            return false;
        }
        over = last;
        saved.forEach((signal, action) -> {
            if (sigaction.invokeInt(new Object[] {signal, null, present}) == 0
                    && present.getLong(0) != action.getLong(0)) {
                sigaction.invokeInt(new Object[] {signal, action, null});
            }
        });
        return true;
    }
}
