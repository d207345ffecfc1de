package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.mpi.RankTask;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import jakarta.validation.constraints.Positive;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A program that has no SLF4J provider. */
class WithoutLoggingTest {
    @Checkpointed("clock")
    static final class Clock {
        @Attribute
        @Positive
        double dt = 0.5;
    }

    /** Commits a class with a constraint, which starts the validator, and loads it as often as it is told. */
    public static final class Task implements RankTask {
        private final String[] arguments;

        public Task(String[] arguments) {
            this.arguments = arguments;
        }

        @Override
        public void run(Communicator world) {
            try (Session session =
                    Cairn.builder().directory(Path.of(arguments[0])).build().openSession(world)) {
                session.persist(new Clock());
                for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
                    session.load();
                }
                session.begin();
                session.commit();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"THREADS", "MPJ_MULTICORE", "MPI"})
    void printsWarningsAndNothingElse(Engine engine, @TempDir Path directory) {
        assertThat(run(engine, directory, 1)).isEmpty();
        assertThat(run(engine, directory, 2)).singleElement().asString().startsWith("Cairn: load() changes nothing");
    }

    private static List<String> run(Engine engine, Path directory, int loads) {
        return Job.of(engine, 2, Task.class)
                .without("slf4j-simple")
                .arguments(directory, loads)
                .run()
                .successfulOutput()
                .lines()
                .filter(line -> !line.startsWith("MPJ Express") && !line.startsWith("Rank "))
                .toList();
    }
}
