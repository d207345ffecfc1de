package dev.cairn.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** What a test needs installed. If it is missing the test is skipped, or fails where the environment has CI=true. */
public final class Needs {
    private Needs() {}

    /** Goes on only if the thing, named with the way to install it, is present. */
    public static void that(boolean present, String what) {
        check(present, what, "true".equals(System.getenv("CI")));
    }

    /** The program of this name on the PATH, which this Debian package installs. */
    public static Path program(String name, String debianPackage) {
        List<Path> found = onPath(name);
        that(!found.isEmpty(), name + " (Debian's " + debianPackage + ")");
        return found.get(0);
    }

    static void check(boolean present, String what, boolean required) {
        String reason = "This test needs " + what;
        if (required) {
            Assertions.assertTrue(present, reason);
        }
        Assumptions.assumeTrue(present, reason);
    }

    static List<Path> onPath(String name) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder).resolve(name))
                .filter(Files::isExecutable)
                .toList();
    }
}
