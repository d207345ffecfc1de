package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListAndVerifyTest {
    @TempDir
    Path directory;

    @Test
    void listGivesPinsTagsAndFilesThatDoNotOpen() throws IOException {
        Samples.run(directory, 4);
        Files.createFile(directory.resolve("checkpoint-000002.h5.keep"));
        Run.cairn("list", directory).exits(0);
        Samples.truncate(Samples.file(directory, 3));
        Samples.makeTooNew(Samples.file(directory, 4));

        JsonNode json = Run.cairn("list", directory, "--json").exits(1).json();
        assertThat(json.findValuesAsText("status")).containsExactly("ok", "ok", "damaged", "too new");
        assertThat(json.findValuesAsText("pinned")).containsExactly("false", "true", "false", "false");
        assertThat(json.findValuesAsText("parent")).containsExactly("null", "1");
        assertThat(json.at("/1/ranks").asInt()).isEqualTo(2);
        assertThat(json.at("/1/tags/note").asText()).isEqualTo(Samples.HOSTILE);
        String text = Run.cairn("list", directory).exits(1).out();
        assertThat(text)
                .containsPattern("000002.h5 .* KiB +2 +1 +pinned +note=")
                .contains("cut short", "format version 99");
        Samples.assertOnlyText(text);
    }

    @Test
    void verifyNamesTheRegionAndGoesOn() throws IOException {
        Samples.run(directory, 3);
        assertThat(Run.cairn("verify", directory).exits(0).out()).endsWith("3 ok\n");
        Samples.makeTooNew(Samples.file(directory, 2));
        Run.cairn("verify", directory).exits(3);
        Samples.damage(Samples.file(directory, 1));

        Run run = Run.cairn("verify", directory).exits(1);
        assertThat(run.err()).contains("checkpoint-000001.h5", "/heat/temperature", "[0", "--unchecked");
        assertThat(run.out()).contains("checkpoint-000003.h5", "1 ok, 1 too new, 1 damaged");
        assertThat(Run.cairn("verify", directory, "--json").exits(1).json().findValuesAsText("status"))
                .containsExactly("damaged", "too new", "ok");
    }

    @Test
    void nothingVerifiedIsNoSuccess() {
        assertThat(Run.cairn("verify", directory).refusal(3)).contains("has no checkpoints");
        assertThat(Run.cairn("list", directory, "--json").exits(0).json()).isEmpty();
        assertThat(Run.cairn("list", directory.resolve("typo")).refusal(3)).contains("does not exist");
    }

    @Test
    void aPlainFileIsReadOnlyOnRequest() throws IOException {
        Path file = Samples.plain(
                directory.resolve("plain.h5"), "f.create_dataset('x', data=np.ones(20000), fletcher32=True)");
        assertThat(Run.cairn("verify", file).refusal(3)).contains("--unchecked");
        assertThat(Run.cairn("verify", file, "--unchecked").exits(0).out()).startsWith("readable");
        Files.copy(file, Samples.file(directory, 1));
        assertThat(Run.cairn("verify", directory).refusal(1)).contains("name of a checkpoint");
        Samples.damage(file);
        assertThat(Run.cairn("verify", file, "--unchecked").refusal(1)).contains("/x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"show", "verify", "diff"})
    void aBadFileGivesOneLine(String command) throws IOException {
        Path truncated = Samples.file(Samples.run(directory, 1), 1);
        Samples.truncate(truncated);
        Map<Path, Integer> exits = Map.of(
                directory.resolve("missing.h5"),
                3,
                Files.createFile(directory.resolve("empty.h5")),
                1,
                Files.writeString(directory.resolve("text.h5"), "no HDF5 ".repeat(500)),
                1,
                truncated,
                1);
        exits.forEach((file, exit) -> {
            Run run = command.equals("diff") ? Run.cairn(command, file, file) : Run.cairn(command, file);
            assertThat(run.refusal(exit)).contains(file.toString());
            assertThat(run.out()).isEmpty();
        });
    }
}
