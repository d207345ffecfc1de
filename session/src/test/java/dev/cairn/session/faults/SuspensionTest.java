package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.mpi.RankTask;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.Needs;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuspensionTest {
    /** Stops its whole JVM for longer than the timeout, while rank 0 waits in a commit. */
    public record Suspended(String[] args) implements RankTask {
        @Override
        public void run(Communicator world) throws Exception {
            try (Session session = Runs.in(Path.of(args[0]))
                    .timeout(Duration.ofSeconds(2))
                    .build()
                    .openSession(world)) {
                Field field = Field.in(session, world);
                if (world.rank() == 1) {
                    Thread.sleep(200);
                    String stop = "kill -STOP $PPID; sleep 2.2; kill -CONT $PPID";
                    assertThat(new ProcessBuilder("sh", "-c", stop).start().waitFor())
                            .isZero();
                    Thread.sleep(200);
                }
                field.commit(session, 1);
            }
        }
    }

    @Test
    void aJobThatStoodStillAsAWholeHasNoLateRank(@TempDir Path directory) {
        Needs.program("sh", "dash");
        Job.of(Engine.THREADS, 2, Suspended.class).arguments(directory).run().successfulOutput();

        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1));
    }
}
