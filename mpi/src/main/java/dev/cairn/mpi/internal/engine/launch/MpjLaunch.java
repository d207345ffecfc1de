package dev.cairn.mpi.internal.engine.launch;

import dev.cairn.api.CairnException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts the JVMs of an MPJ Express job directly, since its own starter drops their exit codes. */
final class MpjLaunch {
    private static final Path DEBIAN_HOME = Path.of("/usr/share/mpj");
    private static final Path DEBIAN_LOG4J = Path.of("/usr/share/java/log4j-1.2.jar");

    /** The jars that the ranks of the multicore device share. Each loads the rest for itself. */
    private static final List<String> SHARED_JARS =
            List.of("smpdev", "xdev", "mpjbuf", "starter", "runtimecommon", "mpiExp");

    /** Hibernate Validator would find MPJ's log4j, which then warns on every rank that it is not configured. */
    private static final String VALIDATOR_LOGGING = "-Dorg.jboss.logging.provider=jdk";

    private MpjLaunch() {}

    static int multicore(Launch launch, Processes processes) throws IOException, InterruptedException {
        Path home = home();
        List<String> starter = List.of(
                "runtime.starter.MulticoreStarter",
                home.toString(),
                String.valueOf(launch.ranks()),
                "smpdev",
                "useLocalLoader",
                Launch.classPath(),
                MpjMain.class.getName());
        processes.start("The JVM of the ranks", java(launch, home, jars(home, SHARED_JARS), starter));
        return processes.await();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing does not throw.
    static int separate(Launch launch, Processes processes) throws IOException, InterruptedException {
        Path home = home();
        String classPath = Launch.classPath() + File.pathSeparator + jars(home, List.of("mpj"));
        try (PortExchange exchange = new PortExchange(launch.ranks())) {
            for (int rank = 0; rank < launch.ranks(); rank++) {
                List<String> main =
                        List.of(MpjMain.class.getName(), String.valueOf(rank), exchange.settings(), "niodev");
                // If a rank ends without having joined, the others must not wait for it.
                processes
                        .start("Rank " + rank, java(launch, home, classPath, main))
                        .onExit()
                        .thenRun(exchange::close);
            }
            return processes.await();
        }
    }

    private static ProcessBuilder java(Launch launch, Path home, String classPath, List<String> main) {
        List<String> command = new ArrayList<>(List.of(Launch.java(), VALIDATOR_LOGGING));
        command.addAll(launch.jvmOptions());
        command.addAll(List.of("-cp", classPath));
        command.addAll(main);
        command.add(launch.mainClass());
        command.addAll(launch.arguments());
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("MPJ_HOME", home.toString());
        return builder;
    }

    private static Path home() {
        Path home = Path.of(System.getenv().getOrDefault("MPJ_HOME", DEBIAN_HOME.toString()));
        if (!Files.exists(home.resolve("lib/mpj.jar"))) {
            throw new CairnException("MPJ Express is not in " + home + ". Install Debian's libmpj-java and"
                    + " liblog4j1.2-java, or set MPJ_HOME to an installation of version 0.44.");
        }
        return home.toAbsolutePath();
    }

    private static String jars(Path home, List<String> names) throws IOException {
        Path lib = home.resolve("lib");
        return Stream.concat(names.stream().map(name -> lib.resolve(name + ".jar")), Stream.of(log4j(lib)))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** Debian's MPJ Express needs log4j, but neither has it nor finds it. */
    private static Path log4j(Path lib) throws IOException {
        try (Stream<Path> jars = Files.list(lib)) {
            return Stream.concat(jars, Stream.of(DEBIAN_LOG4J))
                    .filter(jar -> String.valueOf(jar.getFileName()).startsWith("log4j") && Files.exists(jar))
                    .findFirst()
                    .orElseThrow(() -> new CairnException("MPJ Express needs log4j 1.2. Install Debian's"
                            + " liblog4j1.2-java, or put its jar in " + lib + "."));
        }
    }
}
