package dev.cairn.mpi.internal.engine.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Communicator;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import dev.cairn.testkit.RunningJob;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class LaunchTest {
    private static final List<String> AWKWARD =
            List.of(":", "--mca", "a b", "", "@file", "-np", "\"q\" 'r' \\n #s", "two\nlines", "$HOME;*");

    public record Echo(String[] args) implements RankTask {
        @Override
        public void run(Communicator world) {
            assertThat(args).containsExactlyElementsOf(AWKWARD);
            System.out.print(world.rank() + " " + System.getProperty("word") + " " + world.allGather(0).length + "\n");
        }
    }

    /** Rank 1 does as the argument says, while the others wait for it or are stuck in their own code. */
    public record Trouble(String[] args) implements RankTask {
        @Override
        public void run(Communicator world) throws Exception {
            world.barrier();
            System.out.println("under way");
            if (world.rank() == 1) {
                switch (args[0]) {
                    case "sleep" -> Thread.sleep(Long.MAX_VALUE);
                    case "exit" -> System.exit(0);
                    default -> throw new IOException("the mesh is torn");
                }
            } else if (args[0].equals("throw beside a stuck rank")) {
                Thread.sleep(Long.MAX_VALUE);
            }
            world.barrier();
        }
    }

    public static final class EarlyLeaver {
        public static void main(String[] args) {
            if (!args[0].equals("1")) {
                Ranks.mpj(args, Communicator::barrier);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void argumentsAndOptionsReachEveryRankUnchanged(Engine engine) {
        Job job = Job.of(engine, 2, Echo.class).jvmOptions("-Dword=a : b").arguments(AWKWARD.toArray());

        assertThat(job.run().successfulOutput().lines()).containsExactlyInAnyOrder("0 a : b 2", "1 a : b 2");
    }

    @ParameterizedTest
    @EnumSource
    void aRankThatThrowsFailsTheJob(Engine engine) {
        assertFailed(Job.of(engine, 3, Trouble.class).arguments("throw").run(), "the mesh is torn");
    }

    @ParameterizedTest
    @EnumSource
    void aStuckRankDoesNotKeepAFailedJobAlive(Engine engine) {
        assertFailed(
                Job.of(engine, 2, Trouble.class)
                        .arguments("throw beside a stuck rank")
                        .run(),
                "the mesh is torn");
    }

    @ParameterizedTest
    @EnumSource
    void aKilledRankFailsTheJobAndEndsTheOthers(Engine engine) {
        try (RunningJob job =
                Job.of(engine, 3, Trouble.class).arguments("sleep").start()) {
            assertThat(job.awaitLine("under")).contains("under way");
            List<Long> pids = job.pids();
            assertThat(Set.copyOf(pids)).hasSize(engine == Engine.MPI || engine == Engine.MPJ_PROCESSES ? 3 : 1);
            job.kill(1);

            assertThat(job.await().exitCode()).isNotZero();
            assertEnded(pids);
        }
    }

    @Test
    void closingAJobEndsItsRanks() {
        List<Long> pids;
        try (RunningJob job =
                Job.of(Engine.MPI, 2, Trouble.class).arguments("sleep").start()) {
            pids = job.pids();
        }
        assertEnded(pids);
    }

    @Test
    void aJobThatPassesItsDeadlineFailsTheTest() {
        assertThatThrownBy(Job.of(Engine.THREADS, 2, Trouble.class)
                        .arguments("sleep")
                        .deadline(Duration.ofMillis(100))::run)
                .hasMessageContaining("passed its deadline");
    }

    @Test
    void anMpjProcessThatExitsQuietlyIsNoticed() {
        assertFailed(
                Job.of(Engine.MPJ_PROCESSES, 2, Trouble.class).arguments("exit").run(), "RankFailureException");
    }

    @Test
    void anMpjProcessThatNeverJoinsIsNotAwaited() {
        assertFailed(Job.of(Engine.MPJ_PROCESSES, 2, EarlyLeaver.class).run(), "Rank 0 failed");
    }

    @Test
    void jvmOptionsEndAtTheMainClass() {
        assertThat(Launch.parse(List.of("--ranks 2 -Xmx1g --add-opens a/b=c --engine mpi Main --ranks 5".split(" "))))
                .isEqualTo(
                        new Launch("mpi", 2, List.of("-Xmx1g", "--add-opens=a/b=c"), "Main", List.of("--ranks", "5")));
    }

    @ParameterizedTest
    @CsvSource({
        "--engine pvm --ranks 2 Main, --engine must be",
        "--engine mpi --ranks 0 Main, --ranks must be",
        "--engine mpi --ranks 99999999999 Main, --ranks must be",
        "--engine mpi --ranks, needs a value",
        "--engine mpi --ranks 2, main class is missing",
        "--engine mpi --ranks 2 -cp x Main, own class path"
    })
    void misuseIsExplained(String commandLine, String error) {
        assertThatThrownBy(() -> Launch.parse(List.of(commandLine.split(" ")))).hasMessageContainingAll(error, "Usage");
    }

    private static void assertFailed(JobResult result, String error) {
        assertThat(result.output()).contains(error);
        assertThat(result.exitCode()).as(result.output()).isNotZero();
    }

    /** An orphan that nobody has reaped yet still has an id, but no program. */
    private static void assertEnded(List<Long> pids) {
        assertThat(pids)
                .noneMatch(pid ->
                        ProcessHandle.of(pid).flatMap(p -> p.info().command()).isPresent());
    }
}
