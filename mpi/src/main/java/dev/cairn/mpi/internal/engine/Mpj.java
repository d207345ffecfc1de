package dev.cairn.mpi.internal.engine;

import dev.cairn.api.CairnException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** MPJ Express, on any of its devices. */
public final class Mpj implements StartedEngine {
    /** How many arguments the launcher puts first, by the device's name, which is the third. */
    private static final Map<String, Integer> LAUNCHER_ARGUMENTS =
            Map.of("smpdev", 3, "niodev", 3, "mxdev", 3, "native", 3, "hybdev", 8);

    private final MpjApi api;
    private final boolean ours;

    private Mpj(MpjApi api, boolean ours) {
        this.api = api;
        this.ours = ours;
    }

    /** Initialises MPJ Express, unless the application has. */
    public static StartedEngine start(String[] args) {
        MpjApi api = new MpjApi(
                Objects.requireNonNullElse(Thread.currentThread().getContextClassLoader(), Mpj.class.getClassLoader()));
        boolean ours = !(Boolean) MpjApi.call(api.initialized);
        if (ours) {
            if (launcherArguments(args) == 0) {
                throw new CairnException("The arguments do not begin with those of an MPJ Express launcher. Start the"
                        + " program with dev.cairn.mpi.Launcher or mpjrun, and pass main's arguments on unchanged.");
            }
            MpjApi.call(api.init, (Object) args);
        }
        return new Mpj(api, ours);
    }

    /** A transport on a clone of an {@code mpi.Intracomm}. Collective. */
    public static WireTransport open(Object intracomm) {
        for (Class<?> type = intracomm.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("mpi.Intracomm")) {
                return transportOn(new MpjApi(type.getClassLoader()), intracomm);
            }
        }
        throw new IllegalArgumentException("Expected an mpi.Intracomm of MPJ Express, not a "
                + intracomm.getClass().getName());
    }

    /** How many of the arguments are the launcher's: none, if MPJ Express did not start the program. */
    public static int launcherArguments(String[] args) {
        int count = args.length >= 3 && args[0].matches("\\d+") ? LAUNCHER_ARGUMENTS.getOrDefault(args[2], 0) : 0;
        return count <= args.length ? count : 0;
    }

    @Override
    public WireTransport openWorld() {
        return transportOn(api, api.constant("COMM_WORLD"));
    }

    private static WireTransport transportOn(MpjApi api, Object intracomm) {
        return new WireTransport(new MpjWire(api, intracomm), MpjFinalize.hooksOf(api.mpi), Exit::withFailure);
    }

    @Override
    public void stop() {
        if (ours && (Boolean) MpjApi.call(api.initialized)) {
            // Finalize is a barrier, which nothing releases if a rank dies on its way there.
            Thread watchdog = Exit.haltAfter(Duration.ofMinutes(1), "Not all ranks reached MPI.Finalize.");
            try {
                MpjApi.call(api.finish);
            } finally {
                watchdog.interrupt();
            }
        }
    }
}
