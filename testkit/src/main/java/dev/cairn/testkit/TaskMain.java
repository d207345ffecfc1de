package dev.cairn.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The main class of a job of a {@code RankTask}. It knows Cairn's types by name, since their tests use this module. */
public final class TaskMain {
    private static final String RANK_TASK = "dev.cairn.mpi.RankTask";

    private TaskMain() {}

    /** Takes the engine, the number of ranks, the job's folder, the task's class, and the task's arguments. */
    public static void main(String[] args) throws Throwable {
        Class<?> starter = Class.forName("dev.cairn.mpi.Ranks");
        Class<?> taskType = Class.forName(RANK_TASK);
        String[] own = (String[]) starter.getMethod("arguments", String[].class).invoke(null, (Object) args);
        InvocationHandler runRank = (proxy, run, world) -> {
            announce(
                    Path.of(own[2]),
                    run.getParameterTypes()[0].getMethod("rank").invoke(world[0]));
            try {
                return run.invoke(newTask(Class.forName(own[3]), Arrays.copyOfRange(own, 4, own.length)), world);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        };
        Object task = Proxy.newProxyInstance(taskType.getClassLoader(), new Class<?>[] {taskType}, runRank);
        try {
            switch (Engine.valueOf(own[0])) {
                case THREADS ->
                    starter.getMethod("threads", int.class, taskType).invoke(null, Integer.valueOf(own[1]), task);
                case MPI -> starter.getMethod("mpi", taskType).invoke(null, task);
                default -> starter.getMethod("mpj", String[].class, taskType).invoke(null, args, task);
            }
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    static boolean isTask(Class<?> program) {
        try {
            return Class.forName(RANK_TASK).isAssignableFrom(program);
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    /** What goes before the task's class on the command line. */
    static List<String> words(Engine engine, int ranks, Path folder) {
        return List.of(TaskMain.class.getName(), engine.name(), String.valueOf(ranks), folder.toString());
    }

    static Optional<Long> pidOf(Path folder, int rank) {
        Path file = folder.resolve("pid-" + rank);
        try {
            return Files.exists(file) ? Optional.of(Long.valueOf(Files.readString(file))) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void announce(Path folder, Object rank) throws IOException {
        Path draft = Files.writeString(
                folder.resolve("draft-" + rank),
                String.valueOf(ProcessHandle.current().pid()));
        Files.move(draft, folder.resolve("pid-" + rank));
    }

    private static Object newTask(Class<?> type, String[] arguments) throws ReflectiveOperationException {
        try {
            return type.getConstructor(String[].class).newInstance((Object) arguments);
        } catch (NoSuchMethodException e) {
            return type.getConstructor().newInstance();
        }
    }
}
