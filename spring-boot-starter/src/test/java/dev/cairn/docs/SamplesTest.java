package dev.cairn.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every Java sample of the documentation. It is here because only this module sees all that they use. */
class SamplesTest {
    private static final Pattern SAMPLE = Pattern.compile("(?ms)^```java\\R(.*?)^```");

    private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]+))?\\)");

    /** A sample that starts so declares members; any other is a run of statements. */
    private static final Pattern MEMBERS = Pattern.compile("@|public |class |record ");

    /** What the samples take for granted. */
    private static final String SETTING = """
            import dev.cairn.annotations.*;
            import dev.cairn.api.*;
            import dev.cairn.mpi.*;
            import dev.cairn.session.*;
            import dev.cairn.spring.*;
            import jakarta.validation.constraints.*;
            import java.net.URI;
            import java.nio.file.Path;
            import java.time.Duration;
            import java.awt.Color;
            import java.util.*;
            import org.springframework.context.event.EventListener;
            import org.springframework.stereotype.Component;

            abstract class Setting {
                static class State {
                    long step;
                    void advance() {}
                    void advance(State other) {}
                    boolean done() { return true; }
                }
                static class Heat extends State {
                    Heat(Communicator world) {}
                    void initialise() {}
                }
                static class MPI {
                    static Object COMM_WORLD;
                    static void Init(String[] args) {}
                    static void Finalize() {}
                }
                static class Particle {
                    double x;
                }
                Random random;
                String[] args;
                SessionFactory cairn;
                Session session;
                CairnRuns runs;
                State heat, state, solver, coarse, fine;
                Block block;
                double[] scratch;
                long steps;
                String jobName;
                Object solverComm;
                abstract void unpackDensity(Block block, double[] into);
                abstract void plot(String run, CheckpointReader reader);
            }
            """;

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("../docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("../README.md"), Path.of("../examples/README.md")),
                            docs.filter(page -> page.toString().endsWith(".md")))
                    .toList();
        }
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchorsOf(target).contains(link.group(2)))) {
                    broken.add(page + " " + link.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(line ->
                        line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
                .toList();
    }

    @Test
    void everySampleCompiles(@TempDir Path folder) throws IOException {

        StringBuilder source = new StringBuilder(SETTING);
        int samples = 0;
        for (Path page : pages()) {
            for (Matcher found = SAMPLE.matcher(Files.readString(page)); found.find(); samples++) {
                String sample = found.group(1).replaceAll("(?m)^import .*\\R+", "");
                source.append("abstract class Sample%d extends Setting { // %s%n%s}%n"
                        .formatted(
                                samples,
                                page,
                                MEMBERS.matcher(sample).lookingAt() ? sample : "void run() {\n" + sample + "}"));
            }
        }
        Path file = Files.writeString(folder.resolve("Samples.java"), source);

        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-encoding",
                        "UTF-8",
                        "-cp",
                        System.getProperty("java.class.path"),
                        file.toString());
        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
        assertThat(samples).isGreaterThan(10);
    }
}
