package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Communicator;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiLibraryTest {
    public static final class Hello implements RankTask {
        @Override
        public void run(Communicator world) {
            System.out.println("hello");
        }
    }

    /** Starts MPI with no launcher, so that it has one rank whatever the environment claims. */
    public static final class Alone {
        public static void main(String[] args) {
            Ranks.mpi(new Hello());
        }
    }

    @Test
    void theLauncherDecidesTheLibrary() {
        assertThat(MpiLibrary.namesFor(Map.of("OMPI_COMM_WORLD_SIZE", "2", "PMIX_RANK", "0")))
                .containsExactly("libmpi.so.40", "libmpi_abi.so.1");
        assertThat(MpiLibrary.namesFor(Map.of("PMI_RANK", "0")))
                .startsWith("libmpi.so.12")
                .doesNotContain("libmpi.so.40");
        assertThat(MpiLibrary.namesFor(Map.of("PMI_RANK", "0", "SLURM_STEP_ID", "0")))
                .startsWith("libmpi.so.12")
                .endsWith("libmpi.so.40");
        assertThat(MpiLibrary.namesFor(Map.of("PMIX_RANK", "0")))
                .startsWith("libmpi.so.40")
                .contains("libmpi.so.12");
    }

    @ParameterizedTest
    @CsvSource({"/no/such/libmpi.so, Cannot load an MPI library", "libm.so.6, is not an MPI library"})
    void aWrongLibraryGetsAClearError(String library, String error) {
        JobResult result = Job.of(Engine.MPI, 1, Hello.class)
                .jvmOptions("-Dcairn.mpi.library=" + library)
                .run();

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.output()).contains(library, error, "-Dcairn.mpi.library=PATH");
    }

    @Test
    void aRankThatCannotSeeTheLaunchersOthersIsRefused() {
        Engine.MPI.require();
        JobResult result = Job.of(Engine.THREADS, 1, Alone.class)
                .environment("SLURM_STEP_NUM_TASKS", "4")
                .run();

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.output()).contains("The launcher started 4 ranks").doesNotContain("hello");
    }
}
