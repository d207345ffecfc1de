package dev.cairn.mapper.internal.types;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;

/**
 * {@link Loops} defines a copy of this class for each handle. The compiler takes the handle for a constant, and so makes the
 * loop as fast as one that was written for the field.
 */
final class LoopTemplate implements Loop {
    private static final MethodHandle STEP = step();

    private static MethodHandle step() {
        try {
            return MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, MethodHandle.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("A class cannot read its own data", e);
        }
    }

    @Override
    public void run(Object from, Object to, int count) {
        try {
            for (int i = 0; i < count; i++) {
                STEP.invokeExact(from, to, i);
            }
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }
}
