package dev.cairn.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Readers of HDF5 that share no code with Cairn. Each call has a deadline, and {@link Needs} its program. */
public final class Judges {
    private Judges() {}

    /**
     * Runs a Python script, which does its own imports and finds the arguments in {@code sys.argv[1:]}, and returns
     * what it printed. A non-zero exit fails the test with the script's error output.
     */
    public static String h5py(String script, Object... args) {
        Needs.that(Python.WITH_H5PY.isPresent(), "a python3 that imports h5py (Debian's python3-h5py)");
        // Through standard input, the script's text does not depend on the locale.
        return Outcome.of(command(args, Python.WITH_H5PY.orElseThrow(), "-"), script)
                .outOrFail("python3");
    }

    /** The same in the conda-forge environment that {@code .ci/run} makes, which has h5py's plug-ins and xarray. */
    public static String conda(String script, Object... args) {
        Path python = Path.of(System.getProperty("user.home"), ".cache", "cairn-judges", "bin", "python");
        Needs.that(Files.isExecutable(python), python + ", which .ci/run installs with micromamba");
        return Outcome.of(command(args, python.toString(), "-"), script).outOrFail("python");
    }

    /** The same in ParaView's own Python, after {@code paraview_series.py}. */
    public static String paraView(String script, Object... args) {
        String python = Needs.program("pvpython", "python3-paraview").toString();
        try (InputStream helpers = Objects.requireNonNull(Judges.class.getResourceAsStream("paraview_series.py"))) {
            Path file = Files.createTempFile("cairn-paraview", ".py");
            try {
                Files.writeString(file, new String(helpers.readAllBytes(), StandardCharsets.UTF_8) + script);
                return Outcome.of(command(args, python, "--no-mpi", file.toString()), "")
                        .outOrFail("pvpython");
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs h5dump and returns what it printed. A non-zero exit fails the test with its error output. */
    public static String h5dump(Object... args) {
        String program = Needs.program("h5dump", "hdf5-tools").toString();
        return Outcome.of(command(args, program), "").outOrFail("h5dump");
    }

    private static List<String> command(Object[] args, String... start) {
        return Stream.concat(Stream.of(start), Stream.of(args).map(String::valueOf))
                .toList();
    }

    /** Searches once, when first needed. */
    private static final class Python {
        static final Optional<String> WITH_H5PY = Stream.concat(
                        Needs.onPath("/usr/bin/python3").stream(), Needs.onPath("python3").stream())
                .map(Path::toString)
                .distinct()
                .filter(python ->
                        Outcome.of(List.of(python, "-"), "import h5py").exitCode() == 0)
                .findFirst();
    }
}
