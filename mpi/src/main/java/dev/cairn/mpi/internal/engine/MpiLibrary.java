package dev.cairn.mpi.internal.engine;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import dev.cairn.api.CairnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and loads the MPI library that goes with the launcher of this process. */
final class MpiLibrary {
    static final String PROPERTY = "cairn.mpi.library";

    private static final Pattern LAUNCHER = Pattern.compile("(mpirun|mpiexec|orte|prte|hydra_).*");
    private static final Pattern MAPPED =
            Pattern.compile("/.*/libmpi(ch|_abi|" + MpiSearch.CRAY_COMPILER + ")?\\.so[.\\d]*$");

    private MpiLibrary() {}

    static NativeLibrary load() {
        if (Native.POINTER_SIZE != Long.BYTES || Platform.isWindows()) {
            throw new CairnException("Native MPI needs a 64-bit JVM on Linux or another Unix. Use another engine.");
        }
        keepSignalsForTheJvm();
        String named = System.getProperty(PROPERTY, "");
        MpiSearch search = new MpiSearch(System.getenv(), launcher());
        List<String> candidates = named.isEmpty()
                ? Stream.concat(alreadyLoaded().stream(), search.candidates().stream())
                        .toList()
                : List.of(named);
        List<UnsatisfiedLinkError> refusals = new ArrayList<>();
        for (String candidate : candidates) {
            try {
                return SignalHandlers.keepDuring(() ->
                        NativeLibrary.getInstance(candidate, Map.of(Library.OPTION_FUNCTION_MAPPER, MpiCalls.C_NAMES)));
            } catch (UnsatisfiedLinkError e) {
                refusals.add(e);
            }
        }
        CairnException none = new CairnException("Cannot load an MPI library; tried " + String.join(", ", candidates)
                + (named.isEmpty() ? ". " + search.describe() : "")
                + ". Install an MPI or load its module, or name the library with -D" + PROPERTY + "=PATH.");
        refusals.forEach(none::addSuppressed);
        throw none;
    }

    /** The number of ranks that the launcher says it has started; 1 if there is no launcher. */
    static int launchedRanks() {
        return Stream.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")
                .map(name -> System.getenv().getOrDefault(name, ""))
                .filter(value -> value.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .findFirst()
                .orElse(1);
    }

    /** The application's handles mean something only to the library that it has loaded. */
    private static List<String> alreadyLoaded() {
        try (Stream<String> maps = Files.lines(Path.of("/proc/self/maps"))) {
            return maps.map(MAPPED::matcher)
                    .filter(Matcher::find)
                    .map(Matcher::group)
                    .limit(1)
                    .toList();
        } catch (IOException | UncheckedIOException unreadable) {
            return List.of();
        }
    }

    private static Optional<Path> launcher() {
        return Stream.iterate(
                        ProcessHandle.current().parent(), Optional::isPresent, p -> p.flatMap(ProcessHandle::parent))
                .flatMap(process -> process.flatMap(p -> p.info().command()).stream())
                .map(Path::of)
                .filter(program ->
                        LAUNCHER.matcher(String.valueOf(program.getFileName())).matches())
                .findFirst();
    }

    /** Asks the libraries that can be asked to leave SIGSEGV alone, which is safer than taking it back. */
    private static void keepSignalsForTheJvm() {
        Map.of("UCX_ERROR_SIGNALS", "", "HFI_NO_BACKTRACE", "1", "IPATH_NO_BACKTRACE", "1")
                .forEach((name, value) -> NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                        .getFunction("setenv")
                        .invokeInt(new Object[] {name, value, 0}));
    }
}
