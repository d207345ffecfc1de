package dev.cairn.mpi.internal.engine;

import dev.cairn.api.CairnException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Interrupts;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The parts of MPJ Express that Cairn uses, with its types as {@code Object}. They are bound at run time, through a
 * given class loader, since the multicore device gives each rank its own.
 */
final class MpjApi {
    private final ClassLoader loader;
    final Class<?> mpi;
    final MethodHandle init;
    final MethodHandle initialized;
    final MethodHandle finish;
    final MethodHandle duplicate;
    final MethodHandle rank;
    final MethodHandle size;
    final MethodHandle allreduce;
    final MethodHandle isend;
    final MethodHandle issend;
    final MethodHandle irecv;
    final MethodHandle iprobe;
    final MethodHandle test;
    final MethodHandle statusSource;
    final MethodHandle statusCount;

    MpjApi(ClassLoader loader) {
        this.loader = loader;
        try {
            mpi = type("mpi.MPI");
            Class<?> intracomm = type("mpi.Intracomm");
            Class<?> datatype = type("mpi.Datatype");
            Class<?>[] message = {Object.class, int.class, int.class, datatype, int.class, int.class};
            Class<?> op = type("mpi.Op");
            Class<?>[] reduction = {Object.class, int.class, Object.class, int.class, int.class, datatype, op};
            init = method(mpi, "Init", String[].class);
            initialized = method(mpi, "Initialized");
            finish = method(mpi, "Finalize");
            duplicate = method(intracomm, "clone");
            rank = method(intracomm, "Rank");
            size = method(intracomm, "Size");
            allreduce = method(intracomm, "Allreduce", reduction);
            isend = method(intracomm, "Isend", message);
            issend = method(intracomm, "Issend", message);
            irecv = method(intracomm, "Irecv", message);
            iprobe = method(intracomm, "Iprobe", int.class, int.class);
            test = method(type("mpi.Request"), "Test");
            statusSource = erased(MethodHandles.publicLookup().findGetter(type("mpi.Status"), "source", int.class));
            statusCount = erased(MethodHandles.publicLookup().findGetter(type("mpi.Status"), "count", int.class));
        } catch (ReflectiveOperationException | LinkageError e) {
            throw unusable(e);
        }
    }

    /** A static field of {@code mpi.MPI}. */
    Object constant(String name) {
        try {
            return Objects.requireNonNull(mpi.getField(name).get(null), name);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw unusable(e);
        }
    }

    /** The lock of the multicore device's queues, which its own probe and test forget to take. */
    Object queueLock() {
        try {
            return type("xdev.smpdev.SMPDeviceImpl");
        } catch (ClassNotFoundException otherDevice) {
            return this;
        }
    }

    /** The thread that reads niodev's sockets. That it ends is the only sign that another process has died. */
    @Nullable
    Thread socketReader() {
        try {
            Object device = type("mpjdev.MPJDev").getField("dev").get(null);
            Field reader = type("xdev.niodev.NIODevice").getDeclaredField("selectorThreadStarter");
            return reader.getDeclaringClass().isInstance(device) && reader.trySetAccessible()
                    ? (Thread) reader.get(device)
                    : null;
        } catch (ReflectiveOperationException otherDevice) {
            return null;
        }
    }

    /** Whether the device is niodev, or hybdev, which is built on it. */
    boolean usesSockets() {
        try {
            Object device = type("mpjdev.MPJDev").getField("dev").get(null);
            return device != null && device.getClass().getName().matches("xdev\\.(niodev|hybdev)\\..*");
        } catch (ReflectiveOperationException otherDevice) {
            return false;
        }
    }

    /** For calls that are too rare to need speed. */
    static Object call(MethodHandle method, Object... arguments) {
        return Interrupts.deferDuring(() -> {
            try {
                return method.invokeWithArguments(arguments);
            } catch (Throwable e) {
                throw failure(e);
            }
        });
    }

    static RankFailureException failure(Throwable cause) {
        return new RankFailureException("MPJ Express failed: " + cause, cause);
    }

    private Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName(name, false, loader);
    }

    private static MethodHandle method(Class<?> owner, String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        return erased(MethodHandles.publicLookup().unreflect(owner.getMethod(name, parameters)));
    }

    private static MethodHandle erased(MethodHandle handle) {
        return handle.asType(handle.type().erase());
    }

    private static CairnException unusable(Throwable cause) {
        return new CairnException(
                "MPJ Express 0.44 and log4j 1.2 are not both on the class path (" + cause
                        + "). Start the program with dev.cairn.mpi.Launcher or mpjrun.",
                cause);
    }
}
