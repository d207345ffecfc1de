package dev.cairn.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/**
 * Real hosts and network file systems on this machine, from the script {@code testkit/cluster}, which describes them. All
 * of it lies in namespaces of its own, and closing ends every process in them.
 */
public final class Cluster implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMinutes(3);

    private final Path script =
            Path.of("..", "testkit", "cluster").toAbsolutePath().normalize();
    private final Path root =
            Path.of("/var/tmp", "cairn-cluster-" + ProcessHandle.current().pid());
    private final Thread onTestExit = new Thread(this::down);
    private @Nullable String nfsFailure;

    private Cluster() {}

    /** Starts MooseFS and GlusterFS, and NFS if its guests can run on this processor. */
    public static Cluster up() {
        Assumptions.assumeTrue("root".equals(System.getProperty("user.name")), "Only root can start the test hosts");
        Needs.program("mfsmount", "moosefs-client; run testkit/cluster install");
        Cluster cluster = new Cluster();
        Runtime.getRuntime().addShutdownHook(cluster.onTestExit);
        JobResult all = cluster.run("up", "moosefs", "gluster", "nfs");
        if (all.exitCode() != 0) {
            cluster.nfsFailure = all.output();
            cluster.down();
            cluster.run("up", "moosefs", "gluster").successfulOutput();
        }
        return cluster;
    }

    /** What went wrong, if the hosts u1 and u2 did not start. */
    public Optional<String> nfsFailure() {
        return Optional.ofNullable(nfsFailure);
    }

    /** A mount point: moosefs, gluster, nfs3, nfs4, or local, which is another directory on each host. */
    public Path mount(String name) {
        return root.resolve(name);
    }

    /** Runs a command on a host, and returns its output. A failure fails the test. */
    public String on(String host, Object... command) {
        return run("run-on", host, List.of(command)).successfulOutput();
    }

    /** Starts a JVM with the test's class path on a host. */
    public RunningJob java(String host, Class<?> main, Object... arguments) {
        return start("run-on", host, javaCommand(main, arguments));
    }

    /** Starts a rank of native MPI on each of the hosts, which are given as in {@code n1,n1,n2}. */
    public RunningJob mpirun(String hosts, Class<?> main, Object... arguments) {
        return start("mpirun", hosts, javaCommand(main, arguments));
    }

    /** Drops all of a host's packets. */
    public void cut(String host) {
        run("cut", host).successfulOutput();
    }

    /** Undoes {@link #cut}. */
    public void mend(String host) {
        run("mend", host).successfulOutput();
    }

    private List<Object> javaCommand(Class<?> main, Object... arguments) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"),
                "-Djava.io.tmpdir=" + mount("local"),
                List.of("-cp", System.getProperty("java.class.path"), main.getName()),
                List.of(arguments));
    }

    private JobResult run(Object... words) {
        try (RunningJob job = start(words)) {
            return job.await();
        }
    }

    private RunningJob start(Object... words) {
        try {
            return new RunningJob(
                    new ProcessBuilder(command(words)), Files.createTempDirectory("cairn-job-"), 0, DEADLINE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> command(Object... words) {
        return flatten(List.of("env", "CLUSTER_DIR=" + root, script, List.of(words)))
                .toList();
    }

    private static Stream<String> flatten(Object words) {
        return words instanceof List<?> list ? list.stream().flatMap(Cluster::flatten) : Stream.of(words.toString());
    }

    private void down() {
        Outcome.of(command("down"), "").outOrFail("cluster down");
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onTestExit);
        down();
    }
}
