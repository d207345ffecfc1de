package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Communicator;
import dev.cairn.api.Due;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.RankTask;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import dev.cairn.testkit.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Signals that go through the launcher, and those that come before there is a session. */
class SignalDeliveryTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = "THREADS", mode = EnumSource.Mode.EXCLUDE)
    void theLauncherHoldsAnEarlySignalAndLetsTheRanksStopInTheirOwnTime(Engine engine) throws Exception {
        try (RunningJob job =
                Job.of(engine, 2, SlowStarter.class).arguments(directory, 1500).start()) {
            long launcher = launcherOf(job);
            signal("USR1", job.pids().get(1));
            signal("USR1", launcher);
            job.awaitLine("Holding SIGUSR1");
            Files.createFile(directory.resolve("go"));
            job.awaitLine("Asked for a checkpoint");
            signal("TERM", launcher);

            assertThat(job.await().successfulOutput()).contains("Rank 0 stopped", "Rank 1 stopped");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "THREADS", mode = EnumSource.Mode.EXCLUDE)
    void aProgramWithoutAPolicyEndsOnTheLaunchersSignal(Engine engine) throws Exception {
        try (RunningJob job =
                Job.of(engine, 2, SlowStarter.class).arguments(directory, 0).start()) {
            signal("TERM", launcherOf(job));

            assertThat(job.await().exitCode()).isNotZero();
            assertEnded(job.pids());
        }
    }

    @Test
    void aSecondRequestToTerminateEndsTheJobByForce() throws Exception {
        Files.createFile(directory.resolve("go"));
        try (RunningJob job = Job.of(Engine.MPI, 2, SlowStarter.class)
                .arguments(directory, Long.MAX_VALUE)
                .start()) {
            long launcher = launcherOf(job);
            job.awaitLine("Computing");
            signal("TERM", launcher);
            job.awaitLine("Asked to stop");
            Thread.sleep(1200);
            signal("TERM", launcher);

            assertThat(job.await().exitCode()).isEqualTo(143);
            assertEnded(job.pids());
        }
    }

    @Test
    void aSignalDuringTheSetUpIsKeptForTheFirstSessionOnly() {
        JobResult result = Job.of(Engine.THREADS, 1, SignalledInSetUp.class)
                .arguments(directory)
                .run();

        assertThat(result.output())
                .contains("First: CHECKPOINT_AND_STOP", "Second: NO")
                .doesNotContain("outlived");
        assertThat(result.exitCode()).isNotZero();
    }

    /** Has no handlers until a file appears, and takes the given milliseconds to stop. */
    public record SlowStarter(String[] args) implements RankTask {
        @Override
        public void run(Communicator world) throws Exception {
            while (!Files.exists(Path.of(args[0], "go"))) {
                Thread.sleep(10);
            }
            SessionFactory cairn = Cairn.builder()
                    .directory(Path.of(args[0], "out"))
                    .checkpointWhen(CheckpointPolicy.onSignal("USR1", Due.CHECKPOINT))
                    .checkpointWhen(CheckpointPolicy.onSignal("TERM", Due.CHECKPOINT_AND_STOP))
                    .build();
            try (Session session = cairn.openSession(world)) {
                System.out.println("Computing");
                for (Due due = Due.NO; !due.stop(); due = session.checkpointDue()) {
                    if (due.checkpoint()) {
                        System.out.println("Asked for a checkpoint");
                    }
                    Thread.sleep(20);
                }
                System.out.println("Asked to stop");
                Thread.sleep(Long.parseLong(args[1]));
                System.out.println("Rank " + world.rank() + " stopped");
            }
        }
    }

    public record SignalledInSetUp(String[] args) implements RankTask {
        @Override
        public void run(Communicator world) throws Exception {
            SessionFactory cairn = Cairn.builder()
                    .directory(Path.of(args[0]))
                    .checkpointWhen(CheckpointPolicy.onSignal("ALRM", Due.CHECKPOINT_AND_STOP))
                    .build();
            signal("ALRM", ProcessHandle.current().pid());
            // The JVM runs a handler on a thread of its own.
            Thread.sleep(500);
            for (String name : List.of("First", "Second")) {
                try (Session session = cairn.forRun(name).openSession(world)) {
                    System.out.println(name + ": " + session.checkpointDue());
                }
            }
            signal("ALRM", ProcessHandle.current().pid());
            Thread.sleep(10_000);
            System.out.println("The process outlived SIGALRM");
        }
    }

    private static long launcherOf(RunningJob job) {
        ProcessHandle process = ProcessHandle.of(job.pids().get(0)).orElseThrow();
        while (!process.parent().orElseThrow().equals(ProcessHandle.current())) {
            process = process.parent().orElseThrow();
        }
        return process.pid();
    }

    private static void assertEnded(List<Long> pids) {
        assertThat(pids)
                .noneMatch(pid ->
                        ProcessHandle.of(pid).flatMap(p -> p.info().command()).isPresent());
    }

    private static void signal(String name, long pid) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", name, String.valueOf(pid))
                        .start()
                        .waitFor())
                .isZero();
    }
}
