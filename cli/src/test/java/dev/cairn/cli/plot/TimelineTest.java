package dev.cairn.cli.plot;

import static dev.cairn.cli.plot.Picture.plot;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.Phase;
import dev.cairn.cli.Run;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineTest {
    @TempDir
    Path directory;

    private static String span(int rank, Phase phase, int start, int duration) {
        return "{\"ph\":\"X\",\"pid\":1,\"tid\":" + (rank + 1) + ",\"name\":\"" + phase + "\",\"ts\":"
                + (60_000_000 + start) + ",\"dur\":" + duration + ",\"cat\":\"phase\"}";
    }

    /** Every rank writes for a quarter of the time, and then waits for the slow one to sync. */
    private static String trace(int ranks, int slow) {
        return IntStream.range(0, ranks)
                .mapToObj(rank -> span(rank, Phase.WRITE, 0, 250) + ",\n"
                        + span(rank, rank == slow ? Phase.SYNC : Phase.WAIT, 250, 750))
                .collect(Collectors.joining(",\n", "{\"traceEvents\":[\n", "\n]}\n"));
    }

    private Path save(String text, Charset charset) throws IOException {
        return Files.writeString(directory.resolve("trace.json"), text, charset);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void eachRankHasABarHoweverTheFileWasSaved(String charset) throws IOException {
        Picture picture = plot(save("\uFEFF" + trace(3, 0).replace("\n", "\r\n"), Charset.forName(charset)));
        for (int rank = 0; rank < 3; rank++) {
            double up = 1 - (rank + 0.5) / 3;
            assertThat(picture.at(0.245, up)).isEqualTo(Colours.of(Phase.WRITE));
            assertThat(picture.at(0.255, up)).isEqualTo(Colours.of(rank == 0 ? Phase.SYNC : Phase.WAIT));
        }
        assertThat(picture.coloursBelow())
                .contains(Colours.of(Phase.WRITE), Colours.of(Phase.SYNC))
                .doesNotContain(Colours.of(Phase.PLAN));
    }

    @Test
    void aWaitIsCutOutOfThePhaseThatItInterrupts() throws IOException {
        String spans = String.join(
                ",",
                span(0, Phase.WAIT, 200, 200),
                span(0, Phase.WAIT, 600, 200),
                span(0, Phase.PLAN, 0, 800),
                span(0, Phase.SYNC, 800, 200));
        Picture picture = plot(save("[" + spans + "]", StandardCharsets.UTF_8));
        assertThat(IntStream.range(0, 5).map(fifth -> picture.cell(fifth, 5, 0, 1)))
                .containsExactlyElementsOf(Stream.of(Phase.PLAN, Phase.WAIT, Phase.PLAN, Phase.WAIT, Phase.SYNC)
                        .map(Colours::of)
                        .toList());
    }

    @Test
    void oneSlowRankShowsAmongMoreRanksThanPixels() throws IOException {
        Picture picture = plot(save(trace(1024, 700), StandardCharsets.UTF_8), "--size=600x400");
        int height = picture.area().height;
        assertThat(IntStream.range(0, height).filter(y -> picture.pixel(400, height - 1 - y) == Colours.of(Phase.SYNC)))
                .containsExactly((int) (700.5 / 1024 * height));
    }

    @Test
    void theTraceOfARealCommitIsDrawn() {
        Samples.commit(
                directory,
                2,
                (session, world) -> session.write("/a", Block.split(new long[] {8}, world), new double[4]));
        Picture picture = plot(directory.resolve("commit-000001.json"));
        List<Integer> phases = Stream.of(Phase.values()).map(Colours::of).toList();
        assertThat(picture.coloursBelow())
                .contains(Colours.of(Phase.PLAN), Colours.of(Phase.WRITE), Colours.of(Phase.SYNC));
        for (double up : new double[] {0.25, 0.75}) {
            assertThat(IntStream.range(0, 500).map(x -> picture.at(x / 500.0, up)))
                    .containsAnyElementsOf(phases);
        }
    }

    @Test
    void otherJsonIsRefused() throws IOException {
        String good = trace(2, 0);
        Map<String, String> reasons = Map.of(
                "{\"a\": [1, {}]}",
                "no list of traceEvents",
                "[1, 2]",
                "no phases",
                "{\"traceEvents\":[{\"name\":\"paint\",\"ts\":1,\"dur\":2}]}",
                "no phases",
                good.substring(0, good.length() / 2),
                "cut short",
                "{\"a\":" + "[".repeat(100_000),
                "broken",
                good.replace("\"tid\":2", "\"tid\":2000000000"),
                "at line 4",
                good.replace("750", "-1"),
                "at line 3",
                trace(3, 0).replace("\"tid\":3", "\"tid\":1"),
                "do not follow each other");
        for (Map.Entry<String, String> each : reasons.entrySet()) {
            Path png = directory.resolve("a.png");
            assertThat(Run.cairn("plot", save(each.getKey(), StandardCharsets.UTF_8), "-o", png)
                            .refusal(3))
                    .contains("trace.json is not a trace", each.getValue());
            assertThat(png).doesNotExist();
        }
    }
}
