package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Communicator;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiLibraryTest {
    @TempDir
    Path root;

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
        assertThat(MpiSearch.namesFor(Map.of("OMPI_COMM_WORLD_SIZE", "2", "PMIX_RANK", "0")))
                .containsExactly("libmpi.so.40", "libmpi_abi.so.1");
        assertThat(MpiSearch.namesFor(Map.of("PMI_RANK", "0")))
                .startsWith("libmpi.so.12")
                .doesNotContain("libmpi.so.40");
        assertThat(MpiSearch.namesFor(Map.of("PMI_RANK", "0", "SLURM_STEP_ID", "0")))
                .startsWith("libmpi.so.12")
                .endsWith("libmpi.so.40");
        assertThat(MpiSearch.namesFor(Map.of("PMIX_RANK", "0")))
                .startsWith("libmpi.so.40")
                .contains("libmpi.so.12");
    }

    private Path file(String name) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        assertThat(Files.createFile(file).toFile().setExecutable(true)).isTrue();
        return file;
    }

    @ParameterizedTest
    @CsvSource({
        "I_MPI_ROOT, '', lib/libmpi.so.12",
        "I_MPI_ROOT, '', lib/release/libmpi.so.12",
        "I_MPI_ROOT, '', intel64/lib/release/libmpi.so.12",
        "CRAY_MPICH_DIR, '', lib/libmpi_gnu_123.so.12",
        "CRAY_LD_LIBRARY_PATH, lib, lib/libmpi_nvidia.so.12",
        "LD_LIBRARY_PATH, lib, lib/libmpi_gnu_91.so.12",
        "MPI_HOME, '', lib64/libmpi.so.0",
        "PATH, bin, lib/libmpi.so.0"
    })
    void underSrunAVariableLeadsToTheLibrary(String variable, String folder, String name) throws IOException {
        String library = file(name).toString();
        file("bin/mpiexec");
        file("lib/libmpi_gtl_cuda.so.12");
        Map<String, String> environment =
                Map.of("PMI_RANK", "0", "SLURM_STEP_ID", "0", variable, ":/no/such:" + root.resolve(folder));
        List<String> candidates = new MpiSearch(environment, Optional.empty()).candidates();

        assertThat(candidates).filteredOn(each -> each.startsWith("/")).containsExactly(library);
        assertThat(candidates).containsSubsequence(library, "libmpi.so.40");
    }

    @Test
    void theLaunchersOwnLibraryComesFirst() throws IOException {
        String own = file("mvapich/lib/libmpi.so.0").toString();
        String other = file("intel/lib/libmpi.so.12").toString();
        MpiSearch search = new MpiSearch(
                Map.of("PMI_RANK", "0", "I_MPI_ROOT", root.resolve("intel").toString()),
                Optional.of(file("mvapich/bin/hydra_pmi_proxy")));

        assertThat(search.candidates()).startsWith(own, "libmpi.so.12", other);
        assertThat(search.describe())
                .contains("libmpi.so.0", root + "/mvapich/lib", root + "/intel/lib", "CRAY_MPICH_DIR");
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
