package dev.cairn.mpi.internal.engine;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where an MPI library may be, and under which names.
 *
 * @param launcher the program of an MPI installation that started this process, if one did
 */
record MpiSearch(Map<String, String> environment, Optional<Path> launcher) {
    /** Cray names its library after the compiler and its version, as in libmpi_gnu_123.so.12. */
    static final String CRAY_COMPILER = "_(gnu|cray|intel|nvidia|aocc|amd)(_\\d+)?";

    private static final String CRAY = "libmpi_COMPILER.so.12";
    private static final Pattern CRAY_FILE = Pattern.compile("libmpi" + CRAY_COMPILER + "\\.so\\.12");
    private static final List<String> OPEN_MPI = List.of("libmpi.so.40");
    private static final List<String> MPICH =
            List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12", "libmpi_gnu.so.12", CRAY, "libmpi.so.0");
    private static final List<String> STANDARD = List.of("libmpi_abi.so.1");

    private static final List<String> SEARCH_PATHS = List.of("LD_LIBRARY_PATH", "CRAY_LD_LIBRARY_PATH");
    private static final List<String> ROOTS =
            List.of("I_MPI_ROOT", "CRAY_MPICH_DIR", "MPICH_DIR", "MPI_HOME", "MPI_ROOT");
    /** The last two are those of older Intel MPI. */
    private static final List<String> BELOW_ROOT = List.of("lib", "lib64", "lib/release", "intel64/lib/release");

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

    /** Paths of files that exist, and bare names for the system's loader, in the order in which to try them. */
    List<String> candidates() {
        List<String> names = namesFor(environment);
        List<Path> others = otherFolders().toList();
        // Several installations often share one file name, and only the launcher's own is sure to work.
        Stream<String> own = launcherFolders().flatMap(folder -> names.stream().flatMap(name -> filesIn(folder, name)));
        Stream<String> rest = names.stream()
                .flatMap(name -> Stream.concat(
                        name.equals(CRAY) ? Stream.empty() : Stream.of(name),
                        others.stream().flatMap(folder -> filesIn(folder, name))));
        return Stream.concat(own, rest).distinct().toList();
    }

    /** Says, for an error, where the search looks. */
    String describe() {
        List<Path> folders = Stream.concat(launcherFolders(), otherFolders())
                .filter(Files::isDirectory)
                .distinct()
                .toList();
        return "Looked for " + String.join(", ", namesFor(environment)) + " on the system's search path and in "
                + folders + ", which come from the launcher, the mpiexec on PATH, "
                + String.join(", ", join(SEARCH_PATHS, ROOTS));
    }

    private Stream<Path> launcherFolders() {
        return launcher.stream().flatMap(program -> below(program.resolveSibling("..")));
    }

    /** Under srun no program of the installation is an ancestor, so only the variables of its module tell of it. */
    private Stream<Path> otherFolders() {
        Stream<Path> onPath = pathsIn("PATH")
                .filter(folder -> Files.isExecutable(folder.resolve("mpiexec")))
                .limit(1)
                .map(folder -> folder.resolve(".."));
        return Stream.concat(
                SEARCH_PATHS.stream().flatMap(this::pathsIn),
                Stream.concat(ROOTS.stream().flatMap(this::pathsIn), onPath).flatMap(MpiSearch::below));
    }

    private Stream<Path> pathsIn(String variable) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(environment.getOrDefault(variable, ""))
                .map(File::new)
                // An empty entry would load from the working directory.
                .filter(folder -> folder.isAbsolute() && folder.isDirectory())
                .map(File::toPath);
    }

    private static Stream<Path> below(Path root) {
        return BELOW_ROOT.stream().map(root::resolve).map(Path::normalize);
    }

    private static Stream<String> filesIn(Path folder, String name) {
        Stream<String> names = name.equals(CRAY)
                ? Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                        .filter(CRAY_FILE.asMatchPredicate())
                        .sorted()
                : Stream.of(name);
        return names.map(folder::resolve).filter(Files::exists).map(Path::toString);
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
