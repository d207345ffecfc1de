package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/** One run of the command. */
public record Run(int exit, String out, String err) {
    /** Runs it in this JVM. */
    public static Run cairn(Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit =
                CairnCommand.run(out, err, Stream.of(args).map(String::valueOf).toArray(String[]::new));
        return new Run(exit, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    public Run exits(int expected) {
        assertThat(exit).as("the exit code of %s", this).isEqualTo(expected);
        return this;
    }

    /** Checks the exit code and that standard error is one line, and returns that line. */
    public String refusal(int expected) {
        assertThat(exits(expected).err).hasLineCount(1).startsWith("cairn: ").doesNotContain("java.lang.");
        return err.strip();
    }

    /** The output, through a strict parser. */
    public JsonNode json() {
        try {
            return new ObjectMapper()
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(out);
        } catch (IOException e) {
            throw new AssertionError("Not JSON: " + this, e);
        }
    }
}
