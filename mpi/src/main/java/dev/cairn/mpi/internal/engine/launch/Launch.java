package dev.cairn.mpi.internal.engine.launch;

import dev.cairn.api.CairnException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** A launcher's command line. */
public record Launch(String engine, int ranks, List<String> jvmOptions, String mainClass, List<String> arguments) {
    private static final Set<String> ENGINES = Set.of("mpj", "mpj-processes", "mpi");
    private static final Set<String> CLASS_PATH_OPTIONS = Set.of("-cp", "-classpath", "--class-path", "-jar");
    private static final Set<String> JVM_OPTIONS_WITH_VALUE = Set.of(
            "--add-opens", "--add-exports", "--add-reads", "--add-modules", "--enable-native-access", "--module-path");

    /** Runs the job to its end, and returns its exit code. */
    public static int run(List<String> commandLine) throws IOException, InterruptedException {
        Launch launch = parse(commandLine);
        try (Processes processes = new Processes()) {
            SignalRelay.start(new RankJvms(launch.engine.equals("mpj") ? 1 : launch.ranks, processes::handles));
            return switch (launch.engine) {
                case "mpj" -> MpjLaunch.multicore(launch, processes);
                case "mpj-processes" -> MpjLaunch.separate(launch, processes);
                default -> MpiLaunch.run(launch, processes);
            };
        }
    }

    static Launch parse(List<String> commandLine) {
        Deque<String> words = new ArrayDeque<>(commandLine);
        String engine = "";
        String ranks = "";
        List<String> jvmOptions = new ArrayList<>();
        while (!words.isEmpty() && words.getFirst().startsWith("-")) {
            String option = words.remove();
            if (option.equals("--engine")) {
                engine = value(option, words);
            } else if (option.equals("--ranks")) {
                ranks = value(option, words);
            } else if (CLASS_PATH_OPTIONS.contains(option.split("=", 2)[0])) {
                throw misuse("The ranks get the launcher's own class path: put " + option + " before its class name.");
            } else {
                jvmOptions.add(JVM_OPTIONS_WITH_VALUE.contains(option) ? option + "=" + value(option, words) : option);
            }
        }
        if (!ENGINES.contains(engine)) {
            throw misuse("--engine must be mpj, mpj-processes or mpi, not \"" + engine + "\".");
        }
        if (!ranks.matches("[1-9]\\d{0,2}|1000")) {
            throw misuse("--ranks must be from 1 to 1000, not \"" + ranks + "\".");
        }
        if (words.isEmpty()) {
            throw misuse("The main class is missing.");
        }
        return new Launch(engine, Integer.parseInt(ranks), jvmOptions, words.remove(), List.copyOf(words));
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    static String classPath() {
        return System.getProperty("java.class.path");
    }

    private static String value(String option, Deque<String> words) {
        if (words.isEmpty()) {
            throw misuse(option + " needs a value.");
        }
        return words.remove();
    }

    private static CairnException misuse(String mistake) {
        return new CairnException(mistake + "\nUsage: java -cp CLASS_PATH dev.cairn.mpi.Launcher"
                + " --engine mpj|mpj-processes|mpi --ranks N [JVM options] MainClass [arguments]");
    }
}
