package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransportContractTest {
    private static final int RANKS = 3;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void everyEngineKeepsTheContract(Engine engine) {
        assertKept(job(engine));
    }

    @Test
    void openMpiKeepsItOverTcpAsBetweenHosts() {
        assertKept(job(Engine.MPI)
                .environment("OMPI_MCA_btl", "self,tcp")
                .environment("OMPI_MCA_btl_tcp_if_include", "lo"));
    }

    private Job job(Engine engine) {
        return Job.of(engine, RANKS, ContractMain.class)
                .jvmOptions("-D" + MpiLibrary.PROPERTY + "=" + System.getProperty(MpiLibrary.PROPERTY, ""))
                .arguments(engine, RANKS, folder);
    }

    private static void assertKept(Job job) {
        String output = job.run().successfulOutput();
        for (String check : TransportContract.CHECKS.keySet()) {
            for (int rank = 0; rank < RANKS; rank++) {
                assertThat(output).contains("rank " + rank + " of " + RANKS + " passed: " + check);
            }
        }
    }
}
