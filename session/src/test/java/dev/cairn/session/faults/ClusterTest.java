package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cairn.api.Block;
import dev.cairn.api.CairnException;
import dev.cairn.api.Parts;
import dev.cairn.api.Session;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Cluster;
import dev.cairn.testkit.JobResult;
import dev.cairn.testkit.Judges;
import dev.cairn.testkit.RunningJob;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Native MPI across hosts, on real network file systems. */
@Tag("slow")
class ClusterTest {
    private static Cluster cluster;

    @TempDir
    static Path samples;

    @BeforeAll
    static void up() {
        StaleNames.prepare(samples);
        cluster = Cluster.up();
        // Past the capture of the tests' output, into the log of the build.
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8)
                .println(cluster.nfsFailure()
                        .map(why ->
                                "NFS: the guests did not start, so only the stand-in of NetworkFileSystemTest runs.\n"
                                        + why)
                        .orElse("NFS: the cases run on Linux's own client, as well as on the stand-in."));
    }

    @AfterAll
    static void down() {
        if (cluster != null) {
            cluster.close();
        }
    }

    /** Resumes and commits up to a step. In the step that is given next, the last rank stops in mid-write for good. */
    public static final class Solver {
        public static void main(String[] args) {
            long stall = Long.parseLong(args[2]);
            Ranks.mpi(world -> {
                AtomicLong step = new AtomicLong(-1);
                Trap trap = Trap.after(each -> step.get() == stall && each.is(world.size() - 1, Kind.WRITE), () -> {
                    System.out.println("Stalled");
                    while (Files.notExists(Path.of(args[3]))) {
                        LockSupport.parkNanos(10_000_000);
                    }
                });
                Cairn.Builder builder = Form.valueOf(args[args.length - 1])
                        .on(Runs.in(Path.of(args[0])))
                        .strict()
                        .keepLast(2)
                        .timeout(Duration.ofSeconds(stall > 0 ? 10 : 90));
                try (Session session =
                        (stall > 0 ? builder.layer(trap) : builder).build().openSession(world)) {
                    Field field = Field.in(session, world);
                    System.out.println("Rank " + world.rank() + " resumes from " + field.load(session));
                    while (field.step < Long.parseLong(args[1])) {
                        step.set(field.step + 1);
                        field.commit(session, step.get(), Mode.values()[(int) step.get() % Mode.values().length]);
                        System.out.println("Acknowledged " + field.step);
                    }
                } catch (CairnException e) {
                    System.out.println("Rank " + world.rank() + " threw " + e);
                    throw e;
                }
            });
        }
    }

    private static JobResult solve(String hosts, Path run, long steps, Form form) {
        try (RunningJob job = cluster.mpirun(hosts, Solver.class, run, steps, 0, form)) {
            return job.await();
        }
    }

    private static void assumeMounted(String mount) {
        Assumptions.assumeTrue(
                !mount.startsWith("nfs") || cluster.nfsFailure().isEmpty(), "The NFS guests did not start");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            moosefs | n1,n2,n3,n3 | n3,n1
            gluster | n1,n2,n3    | n2,n2,n3
            nfs4    | u1,u2       | u2
            """)
    void aRunResumesOnOtherHosts(String mount, String before, String after, @TempDir Path copy) {
        assumeMounted(mount);
        Path run = cluster.mount(mount).resolve("resumed");

        String output = solve(before, run, 8, Form.PER_HOST).successfulOutput();
        assertThat(cluster.on(before.substring(0, 2), "sh", "-c", "ls " + run + "/checkpoint-000008.parts-*")
                        .lines())
                // The field has few chunks, and a host that writes none has no part.
                .hasSizeBetween(2, Set.copyOf(List.of(before.split(","))).size());
        output += solve(after, run, 12, Form.ONE_FILE).successfulOutput();

        assertThat(output).contains("resumes from 8", "Acknowledged 12").doesNotContain("WARN");
        String host = before.substring(0, 2);
        assertThat(cluster.on(host, "ls", "-A", run).lines()).isEqualTo(Runs.names(11, 12));
        String last = cluster.on(host, "base64", run.resolve(Runs.name(12)));
        Judges.conda("""
                import base64, io, sys, h5py, hdf5plugin, numpy as np
                file = h5py.File(io.BytesIO(base64.b64decode(open(sys.argv[1]).read())))
                assert file['field'].attrs['step'] == 12
                assert np.array_equal(file['field/values'], 12e6 + np.arange(101 * 131).reshape(101, 131))
                """, assertDoesNotThrow(() -> Files.writeString(copy.resolve("last"), last)));
    }

    /** Commits the same many small blocks again and again, and checks the last checkpoint. */
    public static final class Still {
        public static void main(String[] args) {
            Ranks.mpi(world -> {
                try (Session session = Runs.in(Path.of(args[0]))
                        .strict()
                        .parts(Parts.perHost())
                        .incremental()
                        .keepLast(2)
                        .build()
                        .openSession(world)) {
                    for (long block = world.rank(); block < 600; block += world.size()) {
                        session.bind(
                                "/cells",
                                Block.of(new long[] {600 * 512}, new long[] {block * 512}, new long[] {512}),
                                new Random(block).doubles(512).toArray());
                    }
                    for (int commit = 1; commit <= 5; commit++) {
                        session.begin();
                        System.out.println("Commit " + commit + " reused "
                                + session.commit().bytesReused());
                    }
                    session.reload();
                }
            });
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"moosefs | n1,n2,n3,n3", "gluster | n1,n2,n1", "nfs4 | u1,u2"})
    void hostsReuseTheirParts(String mount, String hosts) {
        assumeMounted(mount);
        Path run = cluster.mount(mount).resolve("still");
        try (RunningJob job = cluster.mpirun(hosts, Still.class, run)) {
            assertThat(job.await().successfulOutput())
                    .contains("Commit 2 reused 0", "Commit 5 reused " + 600 * 4096)
                    .doesNotContain("WARN");
        }
        assertThat(cluster.on(hosts.substring(0, 2), "ls", "-A", run).lines()).hasSize(4);
    }

    @Test
    void aNodeLocalPathNamesTheHostsThatDiffer() {
        JobResult result = solve("n1,n1,n2,n3", cluster.mount("local").resolve("run"), 1, Form.PER_HOST);

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.output())
                .contains("StorageException", "the host n2", "the host n3", "shared file system")
                .doesNotContain("resumes", "the host n1 of");
    }

    @ParameterizedTest
    @CsvSource({"moosefs, ONE_FILE", "gluster, ONE_FILE", "moosefs, PER_HOST"})
    void aHostThatIsCutOffIsNamedAndNoCommitIsLost(String mount, Form form, @TempDir Path signals) throws IOException {
        Path run = cluster.mount(mount).resolve("cut-" + form);
        Path goOn = signals.resolve("go-on");
        try (RunningJob job = cluster.mpirun("n1,n2,n3", Solver.class, run, 9, 4, goOn, form)) {
            job.awaitLine("Stalled");
            cluster.cut("n3");
            try {
                Files.createFile(goOn);
                assertThat(List.of(job.awaitLine("Rank 0 threw"), job.awaitLine("Rank 1 threw")))
                        .allSatisfy(line -> assertThat(line).contains("rank 2", "n3"));
                assertThat(job.output()).contains("Acknowledged 3").doesNotContain("Acknowledged 4");
                assertThat(solve("n2,n1", run, 5, form).successfulOutput())
                        .contains("resumes from 3", "Acknowledged 5");
            } finally {
                cluster.mend("n3");
            }
        }
    }

    /** Runs on u1, and asks the test for what the other host is to do. */
    public static final class OnNfs implements StaleNames.Host {
        private final Path scratch;
        private final Path samples;
        private int requests;

        private OnNfs(Path scratch, Path samples) {
            this.scratch = scratch;
            this.samples = samples;
        }

        public static void main(String[] args) throws Exception {
            OnNfs host = new OnNfs(Path.of(args[0]), Path.of(args[1]));
            for (StaleNames scenario : StaleNames.values()) {
                scenario.check(host.scratch.resolve("runs"), host);
            }
            System.out.println("Request " + host.requests + " done");
        }

        @Override
        public StorageLayer layer() {
            return (below, rank) -> below;
        }

        @Override
        public boolean sees(Path path) {
            return Files.exists(path);
        }

        @Override
        public void elsewhere(String command, Path... arguments) throws Exception {
            String answer = "" + requests;
            System.out.println("Request " + requests++ + " set -- "
                    + Stream.of(arguments).map(Path::toString).collect(Collectors.joining(" ")) + "; " + command);
            while (!Runs.files(scratch.resolve("answers")).contains(answer)) {
                Thread.sleep(20);
            }
        }

        @Override
        public Path runOfSteps(int steps) {
            return samples.resolve("" + steps);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nfs3", "nfs4"})
    void theNfsClientsCacheHidesNothing(String mount) {
        assumeMounted(mount);
        Path scratch = cluster.mount(mount).resolve("stale-" + mount);
        cluster.on("u2", "mkdir", "-p", scratch.resolve("runs"), scratch.resolve("answers"));
        try (RunningJob job = cluster.java("u1", OnNfs.class, scratch, samples)) {
            for (int number = 0; ; number++) {
                String request = job.awaitLine("Request " + number + " ").split(" ", 3)[2];
                if (request.equals("done")) {
                    break;
                }
                cluster.on("u2", "sh", "-c", request + " && touch " + scratch.resolve("answers/" + number));
            }
            assertThat(job.await().successfulOutput()).doesNotContain("WARN");
        }
    }

    /** Commits 48 MiB in small blocks that are dealt at random, or loads them on another deal. */
    public static final class Scattered {
        public static void main(String[] args) {
            Ranks.mpi(world -> {
                boolean loads = args[1].equals("load");
                Random dealer = new Random(loads ? 1 : 2);
                try (Session session =
                        Runs.in(Path.of(args[0])).strict().build().openSession(world)) {
                    for (long block = 0; block < 1536; block++) {
                        if (dealer.nextInt(world.size()) == world.rank()) {
                            session.bind(
                                    "/cells",
                                    Block.of(new long[] {1536 * 4096}, new long[] {block * 4096}, new long[] {4096}),
                                    new Random(block).doubles(4096).toArray());
                        }
                    }
                    if (loads) {
                        session.load();
                    } else {
                        session.begin();
                        session.commit();
                    }
                }
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"moosefs", "gluster"})
    void theHostsTogetherFetchAFileOnce(String mount) {
        Path run = cluster.mount(mount).resolve("scattered");
        LongSupplier served = () -> Long.parseLong(cluster.on(
                        "head",
                        "awk",
                        "NR > 2 && $1 != \"lo:\" { n += $10 } END { printf \"%.0f\", n }",
                        "/proc/net/dev")
                .strip());
        try (RunningJob job = cluster.mpirun("n3,n3", Scattered.class, run, "commit")) {
            job.await().successfulOutput();
        }
        long before = served.getAsLong();

        try (RunningJob job = cluster.mpirun("n1,n2", Scattered.class, run, "load")) {
            job.await().successfulOutput();
        }

        assertThat((served.getAsLong() - before) / (double) (48 << 20)).isBetween(1.0, 1.05);
    }
}
