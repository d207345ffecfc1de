package dev.cairn.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The ways to run ranks. */
public enum Engine {
    /** Threads of one JVM. */
    THREADS(""),
    /** MPJ Express in one JVM, with a class loader for each rank. */
    MPJ_MULTICORE("mpj"),
    /** MPJ Express, with a JVM for each rank. */
    MPJ_PROCESSES("mpj-processes"),
    /** Native MPI, under the mpirun on the PATH or the one that the environment variable CAIRN_MPIRUN names. */
    MPI("mpi");

    private final String launcherName;

    Engine(String launcherName) {
        this.launcherName = launcherName;
    }

    /** Goes on only if the engine is installed; see {@link Needs}. */
    public void require() {
        if (this == MPI) {
            Needs.program(System.getenv().getOrDefault("CAIRN_MPIRUN", "mpirun"), "openmpi-bin");
        } else if (this != THREADS) {
            String home = System.getenv("MPJ_HOME");
            Needs.that(
                    home != null
                            ? Files.exists(Path.of(home, "lib/mpj.jar"))
                            : Stream.of("/usr/share/mpj/lib/mpj.jar", "/usr/share/java/log4j-1.2.jar")
                                    .allMatch(jar -> Files.exists(Path.of(jar))),
                    "MPJ Express (Debian's libmpj-java and liblog4j1.2-java)");
        }
    }

    String launcherName() {
        return launcherName;
    }
}
