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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and loads the MPI library that goes with the launcher of this process. */
final class MpiLibrary {
    static final String PROPERTY = "cairn.mpi.library";

    private static final List<String> OPEN_MPI = List.of("libmpi.so.40");
    private static final List<String> MPICH = List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12");
    private static final List<String> STANDARD = List.of("libmpi_abi.so.1");
    private static final Pattern LAUNCHER = Pattern.compile("(mpirun|mpiexec|orte|prte|hydra_).*");
    private static final Pattern MAPPED = Pattern.compile("/.*/libmpi(ch|_abi|_cray)?\\.so[.\\d]*$");

    private MpiLibrary() {}

    static NativeLibrary load() {
        if (Native.POINTER_SIZE != Long.BYTES || Platform.isWindows()) {
            throw new CairnException("Native MPI needs a 64-bit JVM on Linux or another Unix. Use another engine.");
        }
        keepSignalsForTheJvm();
        List<String> candidates = candidates();
        CairnException none = new CairnException("Cannot load an MPI library; tried " + String.join(", ", candidates)
                + ". Install Open MPI or MPICH, or name the library with -D" + PROPERTY + "=PATH.");
        for (String candidate : candidates) {
            try {
                return NativeLibrary.getInstance(candidate, Map.of(Library.OPTION_FUNCTION_MAPPER, MpiCalls.C_NAMES));
            } catch (UnsatisfiedLinkError e) {
                none.addSuppressed(e);
            }
        }
        throw none;
    }

    static String nameOf(NativeLibrary library) {
        return String.valueOf(library.getFile());
    }

    /** The file names that can work with the launcher that set these variables, the likeliest first. */
    static List<String> namesFor(Map<String, String> environment) {
        if (environment.containsKey("OMPI_COMM_WORLD_SIZE")) {
            return join(OPEN_MPI, STANDARD);
        }
        if (environment.containsKey("PMI_RANK") && !environment.containsKey("PMIX_RANK")) {
            return join(MPICH, join(STANDARD, environment.containsKey("SLURM_STEP_ID") ? OPEN_MPI : List.of()));
        }
        return join(OPEN_MPI, join(MPICH, STANDARD));
    }

    /** The number of ranks that the launcher says it has started; 1 if there is no launcher. */
    static int launchedRanks(Map<String, String> environment) {
        return Stream.of("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> value.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .findFirst()
                .orElse(1);
    }

    private static List<String> candidates() {
        String named = System.getProperty(PROPERTY, "");
        if (!named.isEmpty()) {
            return List.of(named);
        }
        List<String> names = namesFor(System.getenv());
        List<String> besideLauncher = launcherFolders()
                .flatMap(folder -> names.stream().map(folder::resolve))
                .filter(Files::exists)
                .map(Path::toString)
                .toList();
        return join(alreadyLoaded(), join(besideLauncher, names));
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

    /** Several installations often share one file name, and only the launcher's own is sure to work. */
    private static Stream<Path> launcherFolders() {
        return Stream.iterate(
                        ProcessHandle.current().parent(), Optional::isPresent, p -> p.flatMap(ProcessHandle::parent))
                .flatMap(process -> process.flatMap(p -> p.info().command()).stream())
                .map(Path::of)
                .filter(program ->
                        LAUNCHER.matcher(String.valueOf(program.getFileName())).matches())
                .limit(1)
                .flatMap(program -> Stream.of("../lib", "../lib64").map(program::resolveSibling))
                .map(Path::normalize);
    }

    /** The JVM uses SIGSEGV for null checks, and dies if a network library takes the signal over as it loads. */
    private static void keepSignalsForTheJvm() {
        Map.of("UCX_ERROR_SIGNALS", "", "HFI_NO_BACKTRACE", "1", "IPATH_NO_BACKTRACE", "1")
                .forEach((name, value) -> NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                        .getFunction("setenv")
                        .invokeInt(new Object[] {name, value, 0}));
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
