package dev.cairn.api.internal;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Direct memory from the foreign memory API, which is bound at run time because Cairn is built for JDK 17. The JVM does
 * not count an arena against {@code -XX:MaxDirectMemorySize}, so this class keeps to that limit itself.
 */
final class ArenaMemory {
    private static final int CLEANER_NAPS = 50;
    private static final long CLEANER_NAP_NANOS = 10_000_000;

    private static final String ARENA = "java.lang.foreign.Arena";
    private static final MethodHandle OF_SHARED = method(ARENA, "ofShared");
    private static final MethodHandle ALLOCATE = method(ARENA, "allocate", long.class, long.class);
    private static final MethodHandle CLOSE = method(ARENA, "close");
    private static final MethodHandle AS_BUFFER = method("java.lang.foreign.MemorySegment", "asByteBuffer");

    private static final Cleaner CLEANER = Cleaner.create();
    private static final long LIMIT_BYTES = limit();
    private static final AtomicLong RESERVED_BYTES = new AtomicLong();

    private ArenaMemory() {}

    static DirectMemory allocate(int bytes) {
        reserve(bytes);
        try {
            Object arena = OF_SHARED.invoke();
            ByteBuffer buffer = (ByteBuffer)
                    AS_BUFFER.invoke(ALLOCATE.invoke(arena, (long) bytes, (long) DirectMemory.ALIGNMENT_BYTES));
            // Every view of a direct buffer refers to it, so the cleaner waits for them too.
            return new DirectMemory(buffer, CLEANER.register(buffer, () -> close(arena, bytes))::clean);
        } catch (Throwable e) {
            RESERVED_BYTES.addAndGet(-bytes);
            throw DirectMemory.unchecked(e);
        }
    }

    private static void close(Object arena, int bytes) {
        try {
            CLOSE.invoke(arena);
        } catch (Throwable e) {
            throw DirectMemory.unchecked(e);
        }
        RESERVED_BYTES.addAndGet(-bytes);
    }

    /** As for any direct buffer, a collection may make room: a session may have been dropped without being closed. */
    private static void reserve(int bytes) {
        for (int naps = 0; !tryReserve(bytes); naps++) {
            if (naps == CLEANER_NAPS) {
                throw new OutOfMemoryError("Cannot reserve " + bytes + " bytes of direct buffer memory (allocated: "
                        + RESERVED_BYTES + ", limit: " + LIMIT_BYTES + ")");
            }
            if (naps == 0) {
                System.gc();
            }
            Interrupts.deferDuring(() -> LockSupport.parkNanos(CLEANER_NAP_NANOS));
        }
    }

    private static boolean tryReserve(int bytes) {
        long most = LIMIT_BYTES - bytes;
        return RESERVED_BYTES.getAndUpdate(reserved -> reserved <= most ? reserved + bytes : reserved) <= most;
    }

    private static long limit() {
        long heap = Runtime.getRuntime().maxMemory();
        try {
            long set = Long.parseLong(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption("MaxDirectMemorySize")
                    .getValue());
            return set > 0 ? set : heap;
        } catch (RuntimeException | LinkageError notHotSpot) {
            return heap;
        }
    }

    private static MethodHandle method(String type, String name, Class<?>... parameters) {
        try {
            return MethodHandles.publicLookup().unreflect(Class.forName(type).getMethod(name, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This JDK lacks " + type + "." + name, e);
        }
    }
}
