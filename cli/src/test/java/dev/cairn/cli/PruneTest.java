package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PruneTest {
    @TempDir
    Path directory;

    private List<Long> left() {
        return Samples.factory(directory).checkpoints().stream()
                .map(Checkpoint::sequence)
                .toList();
    }

    @Test
    void appliesTheRulesOfACommitAndTouchesNothingElse() throws IOException {
        Samples.run(directory, 1);
        Samples.run(directory, 8);
        Path pin = Files.createFile(directory.resolve("checkpoint-000003.h5.keep"));
        Path attempt = Files.createFile(directory.resolve(".cairn-" + "0".repeat(32) + ".tmp"));
        Path notes = Files.createFile(directory.resolve("notes.h5"));

        JsonNode dry = Run.cairn("prune", directory, "--keep-last=2", "--keep-every=5", "--dry-run", "--json")
                .exits(0)
                .json();
        assertThat(dry.get("expired")).hasSize(4);
        assertThat(dry.get("kept")).hasSize(5);
        assertThat(left()).hasSize(9);
        assertThat(Run.cairn("prune", directory, "--keep-last=2", "--keep-every=5")
                        .exits(0)
                        .out())
                .contains("deleted 4 checkpoints");
        assertThat(left()).containsExactly(1L, 3L, 5L, 8L, 9L);
        assertThat(List.of(pin, attempt, notes)).allMatch(Files::exists);
        assertThat(Samples.factory(directory).prune()).isEmpty();
        Run.cairn("prune", directory, "--keep-last=0").refusal(2);
    }

    @Test
    void deletesNothingIfTheNewestIsNotSound() throws IOException {
        Path newest = Samples.file(Samples.run(directory, 3), 3);
        Samples.damage(newest);
        assertThat(Run.cairn("prune", directory, "--keep-last=1").refusal(1))
                .contains("Nothing was deleted", newest.toString());
        Samples.makeTooNew(newest);
        Run.cairn("prune", directory, "--keep-last=1").refusal(3);
        assertThat(left()).containsExactly(1L, 2L);
    }

    @Test
    void aDamagedAncestorDoesNotCountAsKept() throws IOException {
        Samples.damage(Samples.file(Samples.run(directory, 4), 3));
        assertThat(Run.cairn("prune", directory, "--keep-last=2").refusal(1)).contains("checkpoint-000003.h5");
        assertThat(left()).containsExactly(2L, 3L, 4L);
    }

    @Test
    void honoursAPinThatIsSetWhileItVerifies() {
        SessionFactory other = Samples.factory(Samples.run(directory, 3));
        SessionFactory factory = Cairn.builder()
                .directory(directory)
                .keepLast(1)
                .onProgress(progress -> other.pin(other.checkpoints().get(0)))
                .build();
        assertThat(factory.prune()).containsExactly(Samples.file(directory, 2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void isSafeBesideAJob(int jobKeeps) {
        SessionFactory factory =
                Cairn.builder().directory(directory).keepLast(jobKeeps).build();
        CompletableFuture<Void> job = CompletableFuture.runAsync(() -> {
            try (Session session = factory.openSession()) {
                for (int step = 0; step < 40; step++) {
                    session.begin();
                    session.write("x", Rows.of(1000), new double[1000]);
                    session.commit();
                }
            }
        });
        while (!job.isDone()) {
            Run.cairn("prune", directory, "--keep-last=1").exits(0);
        }
        job.join();
        Run.cairn("prune", directory, "--keep-last=1").exits(0);
        assertThat(left()).containsExactly(40L);
        Run.cairn("verify", directory).exits(0);
    }
}
