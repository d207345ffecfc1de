package dev.cairn.mpi.internal.engine.launch;

import dev.cairn.api.CairnException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Starts ranks on this host with the {@code mpirun} of Open MPI or of MPICH. */
final class MpiLaunch {
    /** One host needs no network. The user's own settings come first. */
    private static final Map<String, String> OPEN_MPI_DEFAULTS =
            Map.of("OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "self,vader", "OMPI_MCA_oob_tcp_if_include", "lo");

    private MpiLaunch() {}

    static int run(Launch launch, Processes processes) throws IOException, InterruptedException {
        String mpirun = System.getenv().getOrDefault("CAIRN_MPIRUN", "mpirun");
        String version = version(mpirun);
        List<String> command = new ArrayList<>(List.of(mpirun, "-n", String.valueOf(launch.ranks())));
        ProcessBuilder builder = new ProcessBuilder(command);
        if (version.contains("Open MPI") || version.contains("OpenRTE")) {
            // With more ranks than slots, Open MPI yields the core while it waits.
            int slots = Math.min(launch.ranks(), Runtime.getRuntime().availableProcessors());
            command.addAll(List.of("--host", "localhost:" + slots, "--oversubscribe", "--bind-to", "none"));
            if ("root".equals(System.getProperty("user.name"))) {
                command.add("--allow-run-as-root");
            }
            OPEN_MPI_DEFAULTS.forEach(builder.environment()::putIfAbsent);
        } else if (version.contains("HYDRA")) {
            command.addAll(List.of("-launcher", "fork", "-hosts", "localhost", "-bind-to", "none"));
        }
        // mpirun does not hand an ignored signal down.
        command.addAll(RankJvms.ignoringUsr1(List.of(Launch.java(), "@" + argumentFile(launch))));
        processes.start(mpirun, builder);
        return processes.await();
    }

    /** Hides the program's words from mpirun, which takes a ":" or a "--mca" among them for its own. */
    private static Path argumentFile(Launch launch) throws IOException {
        List<String> words = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
        words.addAll(launch.jvmOptions());
        words.addAll(List.of("-cp", Launch.classPath(), launch.mainClass()));
        words.addAll(launch.arguments());
        Path file = Files.createTempFile("cairn-", ".args");
        file.toFile().deleteOnExit();
        String text = words.stream().map(MpiLaunch::quoted).collect(Collectors.joining());
        return Files.write(file, text.getBytes(Charset.forName(System.getProperty("native.encoding"))));
    }

    private static String quoted(String word) {
        return '"'
                + word.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r") + "\"\n";
    }

    private static String version(String mpirun) {
        try {
            Process process = new ProcessBuilder(mpirun, "--version")
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new CairnException(
                    "Cannot run " + mpirun + ". Install Open MPI (Debian's openmpi-bin) or MPICH,"
                            + " or set CAIRN_MPIRUN to the path of an mpirun.",
                    e);
        }
    }
}
