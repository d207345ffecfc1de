package dev.cairn.api.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A direct buffer that can be freed without a collection. If it never is, the collector frees it, once the buffer and
 * all views of it are unreachable.
 *
 * @param free may run more than once
 */
record DirectMemory(ByteBuffer buffer, Runnable free) {
    /** A cache line. Some of AMD's processors read a file at a third of their speed into memory that starts a few bytes into a page, as a large block from malloc does. */
    static final int ALIGNMENT_BYTES = 64;

    private static final int JDK = Runtime.version().feature();

    /** Before this release, the JDK's checksums and codecs refuse the buffers of a shared arena. */
    private static final int FIRST_JDK_WITH_ARENAS = 25;

    /** From this release on, {@code Unsafe} prints a warning. */
    private static final int FIRST_JDK_WITHOUT_UNSAFE = 24;

    /** Found when the first buffer is freed, as most are kept until their session closes. */
    private static final class Cleaner {
        static final @Nullable MethodHandle INVOKE = JDK < FIRST_JDK_WITHOUT_UNSAFE ? findCleaner() : null;
    }

    /** Throws {@link OutOfMemoryError} past {@code -XX:MaxDirectMemorySize}. */
    static DirectMemory allocate(int bytes) {
        if (JDK >= FIRST_JDK_WITH_ARENAS) {
            return ArenaMemory.allocate(bytes);
        }
        ByteBuffer whole = ByteBuffer.allocateDirect(Math.addExact(bytes, ALIGNMENT_BYTES));
        return new DirectMemory(
                whole.slice(ALIGNMENT_BYTES - whole.alignmentOffset(0, ALIGNMENT_BYTES), bytes), () -> clean(whole));
    }

    private static void clean(ByteBuffer buffer) {
        try {
            if (Cleaner.INVOKE != null) {
                Cleaner.INVOKE.invokeExact(buffer);
            }
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static @Nullable MethodHandle findCleaner() {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return MethodHandles.publicLookup()
                    .findVirtual(unsafe, "invokeCleaner", MethodType.methodType(void.class, ByteBuffer.class))
                    .bindTo(instance.get(null));
        } catch (ReflectiveOperationException | RuntimeException absent) {
            // A runtime image without jdk.unsupported leaves the memory to the collector.
            return null;
        }
    }

    /** The exception to throw for what a method handle threw. An error is thrown at once. */
    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException e ? e : new IllegalStateException(thrown);
    }
}
