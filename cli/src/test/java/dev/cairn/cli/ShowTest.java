package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cairn.api.Rows;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShowTest {
    @TempDir
    Path directory;

    @Test
    void describesArraysAttributesAndOwners() {
        Path file = Samples.file(Samples.run(directory, 1), 1);
        String text = Run.cairn("show", file, "--owners").exits(0).out();
        assertThat(text)
                .containsPattern("/heat/temperature +double +256 x 128 +y, x +\\d+ x \\d+ +none +ranks 0-1")
                .contains("step = 1", "units = \"K\"", "rank 1     /heat/temperature [128:256, 0:128]");
        Samples.assertOnlyText(text);

        JsonNode json =
                Run.cairn("show", file, "heat/", "--owners", "--json").exits(0).json();
        assertThat(json.at("/groups/0/attributes/limits")).hasToString("[\"NaN\",\"-Infinity\"]");
        assertThat(json.at("/arrays/0/writtenBy/rankRanges")).hasToString("[[0,1]]");
        assertThat(json.at("/owners/1/offset")).hasToString("[128,0]");
        assertThat(Run.cairn("show", file, "hea").refusal(3)).contains("no group or array /hea");
    }

    @Test
    void staysShortWithManyArrays() {
        Path file = Samples.commit(
                directory,
                session -> IntStream.range(0, 3000)
                        .forEach(i -> session.write("patch/" + i + "/u", Rows.of(1), new int[] {i})));
        assertThat(Run.cairn("show", file).exits(0).out())
                .contains("2,950 more arrays")
                .hasLineCount(107);
        assertThat(Run.cairn("show", file, "--all").out()).contains("/patch/999/u");
        assertThat(Run.cairn("show", file, "--json").json().get("arrays")).hasSize(3000);
    }

    @Test
    void namesInAPlainFileStayText() {
        Path file = Samples.plain(directory.resolve("plain.h5"), """
                name = '\\x1b[2J\\x9b\\u202e\\n"<b>'
                f[name] = [1.0]
                f[name].attrs[name] = name
                f['words'] = 'text'
                """);
        String name = "\033[2J\u009b\u202e\n\"<b>";
        String text = Run.cairn("show", file).exits(0).out();
        assertThat(text).contains("/\\u001b[2J\\u009b\\u202e\\n\"<b>", "UNREADABLE\n/words: ");
        Samples.assertOnlyText(text);
        Run run = Run.cairn("show", file, "--json").exits(0);
        assertThat(run.out()).matches("[ -~]*\n");
        assertThat(run.json().at("/arrays/0/attributes").get(name).asText()).isEqualTo(name);
        Samples.assertOnlyText(Run.cairn("diff", file, Samples.holding(directory, new int[1]))
                .exits(1)
                .out());
    }
}
