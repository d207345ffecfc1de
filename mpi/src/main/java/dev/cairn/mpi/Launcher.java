package dev.cairn.mpi;

import dev.cairn.api.CairnException;
import dev.cairn.mpi.internal.engine.launch.Launch;
import java.io.IOException;
import java.util.List;

/**
 * Starts the ranks of a program on this host, with this JVM and its class path.
 *
 * <pre>
 * java -cp ... dev.cairn.mpi.Launcher --engine mpj|mpj-processes|mpi --ranks N [JVM options] MainClass [arguments]
 * </pre>
 *
 * <p>If one rank fails, the others are ended and the exit code is not 0. The environment variable {@code CAIRN_MPIRUN}
 * names the {@code mpirun} to use, and {@code MPJ_HOME} an installation of MPJ Express other than Debian's.
 *
 * <p>The signals that a checkpoint policy can name are passed on to the ranks. A second TERM, INT or HUP ends the job by
 * force.
 */
public final class Launcher {
    private Launcher() {}

    /** Runs the job and exits with its code, or with 2 if it cannot be started. */
    public static void main(String[] args) throws InterruptedException {
        int exitCode;
        try {
            exitCode = Launch.run(List.of(args));
        } catch (CairnException | IOException e) {
            System.err.println(e instanceof CairnException ? e.getMessage() : "Cannot start the ranks: " + e);
            exitCode = 2;
        }
        System.exit(exitCode);
    }
}
