package dev.cairn.mpi.internal.engine;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;

/**
 * Hears of {@code MPI.Finalize}, for which MPJ Express has no hook. That call first waits for each request in a list of
 * buffered sends, so this list takes that one's place.
 */
final class MpjFinalize extends ArrayList<Object> {
    private final transient FinalizeHooks hooks = new FinalizeHooks();

    private MpjFinalize(Collection<?> requests) {
        super(requests);
    }

    /** The hooks of the rank that has this class {@code mpi.MPI}. */
    static synchronized FinalizeHooks hooksOf(Class<?> mpi) {
        try {
            Field field = mpi.getDeclaredField("pendingRequests");
            field.setAccessible(true);
            Collection<?> requests = (Collection<?>) field.get(null);
            if (requests instanceof MpjFinalize installed) {
                return installed.hooks;
            }
            synchronized (requests) {
                MpjFinalize list = new MpjFinalize(requests);
                field.set(null, list);
                return list.hooks;
            }
        } catch (ReflectiveOperationException otherVersion) {
            // Then the hooks never run, and only a program that closes its ranks ends cleanly.
            return new FinalizeHooks();
        }
    }

    @Override
    public Iterator<Object> iterator() {
        // MPI.Buffer_detach goes through the list too.
        if (StackWalker.getInstance().walk(frames -> frames.anyMatch(MpjFinalize::isFinalize))) {
            hooks.run();
        }
        return super.iterator();
    }

    private static boolean isFinalize(StackWalker.StackFrame frame) {
        return frame.getClassName().equals("mpi.MPI") && frame.getMethodName().equals("Finalize");
    }
}
