package dev.cairn.mpi.internal.engine.launch;

import dev.cairn.mpi.internal.engine.Exit;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Calls a program's {@code main}, and exits with 1 if it throws. Left to MPJ Express, the JVM would exit with 0 on the
 * multicore device, and never as a separate process.
 */
public final class MpjMain {
    private static final int MAIN_CLASS = 3;

    private MpjMain() {}

    /** Takes MPJ's three arguments, the name of the main class, and the program's arguments. */
    public static void main(String[] args) {
        List<String> passed = new ArrayList<>(List.of(args));
        String mainClass = passed.remove(MAIN_CLASS);
        try {
            Method main = Class.forName(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) passed.toArray(String[]::new));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
            try {
                Exit.report("Rank " + args[0] + " failed", Objects.requireNonNullElse(cause, e));
            } finally {
                Exit.withFailure();
            }
        }
    }
}
