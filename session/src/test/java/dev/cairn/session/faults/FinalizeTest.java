package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.Ranks;
import dev.cairn.mpi.internal.TaskScope;
import dev.cairn.mpi.internal.engine.Mpj;
import dev.cairn.mpi.internal.engine.NativeMpi;
import dev.cairn.mpi.internal.engine.StartedEngine;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The application finalises its engine while two open sessions commit in the background, one of them in vain. */
class FinalizeTest {
    public static final class Application {
        public static void main(String[] args) throws ReflectiveOperationException {
            String[] own = Ranks.arguments(args);
            Path directory = Path.of(own[1]);
            if (Engine.valueOf(own[0]) == Engine.MPI) {
                StartedEngine engine = NativeMpi.load().start();
                Ranks.mpi(world -> run(world, engine, directory));
            } else {
                StartedEngine engine = Mpj.start(args);
                Object all = Class.forName("mpi.MPI").getField("COMM_WORLD").get(null);
                run(Ranks.wrapMpj(all).world(), engine, directory);
            }
        }

        private static void run(Communicator world, StartedEngine engine, Path directory) {
            CompletableFuture<Void> finalising = new CompletableFuture<>();
            Session sound = commitBehind(world, directory.resolve("sound"), () -> {
                finalising.join();
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            });
            commitBehind(world, directory.resolve("failing"), Trap.failing("No space left on device"));
            assertThat(TaskScope.current()).contains(new TaskScope.RunningTask(world.rank(), 2));

            finalising.complete(null);
            engine.stop();

            assertThat(Runs.files(directory.resolve("sound"))).isEqualTo(Runs.names(1));
            assertThat(TaskScope.current()).isEmpty();
            assertThatThrownBy(sound::load).hasMessageContaining("before MPI is finalised");
            sound.close();
        }

        private static Session commitBehind(Communicator world, Path directory, Trap.Effect beforeSync) {
            Session session = Runs.in(directory)
                    .layer(Trap.before(operation -> operation.is(1, Kind.SYNC), beforeSync))
                    .build()
                    .openSession(world);
            Field.in(session, world).moveTo(1);
            session.begin();
            session.commitAsync();
            return session;
        }
    }

    @ParameterizedTest
    @EnumSource(names = "THREADS", mode = EnumSource.Mode.EXCLUDE)
    void finalisingWaitsForTheCommitsAndTellsOfAFailure(Engine engine, @TempDir Path directory) {
        String output = Job.of(engine, 2, Application.class)
                .arguments(engine, directory)
                .run()
                .successfulOutput();

        assertThat(output)
                .contains(
                        RankNames.capital(RankNames.here(1)) + " finalises MPI with a session open",
                        "Close the session first",
                        "No space left")
                .doesNotContain("\tat ");
        assertThat(Runs.restart(Runs.in(directory.resolve("sound")).build())).isEqualTo(1);
    }
}
