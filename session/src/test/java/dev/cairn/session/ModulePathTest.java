package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program that is a module, with Cairn's jars as automatic modules. */
class ModulePathTest {
    private static final List<String> MODULES = List.of("annotations", "api", "mapper", "mpi", "storage", "session");

    private static final String PROGRAM = """
            package solver;

            import dev.cairn.annotations.*;
            import dev.cairn.api.Session;
            import dev.cairn.session.Cairn;
            import java.nio.file.Path;
            import java.util.*;

            @Checkpointed("run")
            public class Main {
                @Table private final List<rows.Body> bodies = new ArrayList<>();
                @Attribute private final Random random = new Random(1);

                public static void main(String[] args) {
                    Main run = new Main();
                    try (Session session = Cairn.builder().directory(Path.of(args[0])).strict().build().openSession()) {
                        session.persist(run);
                        session.load();
                        run.bodies.add(new rows.Body(run.random.nextGaussian()));
                        run.random.ints(1000).sum();
                        session.begin();
                        session.commit();
                    }
                    System.out.println(run.bodies + " " + ModuleLayer.boot().findModule("jdk.unsupported").isPresent());
                }
            }
            """;

    private static final String BODY = """
            package rows;

            public class Body {
                private double mass;

                private Body() {}

                public Body(double mass) {
                    this.mass = mass;
                }

                public String toString() {
                    return "" + mass;
                }
            }
            """;

    @TempDir
    Path folder;

    private static void tool(String name, Object... words) {
        String[] arguments = Stream.of(words).map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.out, arguments))
                .isZero();
    }

    /** Cairn's classes as jars, and what they need at run time. */
    private String modulePath() throws IOException {
        List<String> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (entry.matches(".*(cairn-(" + String.join("|", MODULES)
                    + ")-|jspecify|jakarta|slf4j-api|zstd|classgraph|jna|hibernate|jboss|classmate)[^/]*\\.jar")) {
                path.add(entry);
            }
            for (String module : MODULES) {
                if (entry.matches(".*/" + module + "/target/(linked-)?classes/?")) {
                    Path manifest = Files.writeString(
                            folder.resolve("manifest"), "Automatic-Module-Name: dev.cairn." + module + "\n");
                    path.add(folder.resolve(module + ".jar").toString());
                    tool(
                            "jar",
                            "--create",
                            "--no-compress",
                            "--file",
                            path.get(path.size() - 1),
                            "--manifest",
                            manifest,
                            "-C",
                            entry,
                            ".");
                }
            }
        }
        return String.join(File.pathSeparator, path);
    }

    private String run(String modulePath, String opens, String... options) throws IOException, InterruptedException {
        Path module = Files.writeString(
                folder.resolve("module-info.java"),
                "module solver { requires dev.cairn.annotations; requires dev.cairn.api; requires dev.cairn.session; "
                        + opens + " }");
        tool(
                "javac",
                "-proc:none",
                "-p",
                modulePath,
                "-d",
                folder.resolve("classes"),
                module,
                Files.writeString(folder.resolve("Main.java"), PROGRAM),
                Files.writeString(folder.resolve("Body.java"), BODY));
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(options));
        command.addAll(List.of(
                "-p",
                modulePath + File.pathSeparator + folder.resolve("classes"),
                "-m",
                "solver/solver.Main",
                folder.resolve("out").toString()));
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(output);
    }

    @Test
    void itResumesOnceItsPackagesAreOpen() throws IOException, InterruptedException {
        String path = modulePath();
        String all = "--add-modules=ALL-MODULE-PATH";
        assertThat(run(path, "opens solver;", all)).contains("Body is closed to Cairn; add \"opens rows\"");

        Random random = new Random(1);
        List<Double> masses = new ArrayList<>();
        String needed = "org.jspecify,jakarta.annotation,jakarta.validation,org.slf4j";
        String least = "--add-modules=" + needed + " --limit-modules=solver,java.logging,jdk.management," + needed;
        for (String options : List.of(all, all, all, least)) {
            masses.add(random.nextGaussian());
            assertThat(random.ints(1000).toArray()).hasSize(1000);
            assertThat(run(path, "opens solver; opens rows;", options.split(" ")))
                    .contains(masses + " " + options.equals(all));
        }
    }
}
