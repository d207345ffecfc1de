package dev.cairn.storage.internal.store;

import dev.cairn.api.CheckpointNames;
import java.util.UUID;
import java.util.regex.Pattern;

/** The names of the hidden files of a run. {@link CheckpointNames} has the others. */
public final class FileNames {

    private static final Pattern ATTEMPT = Pattern.compile("\\.cairn-[0-9a-f]{32}(-\\d+)?\\.tmp");
    private static final Pattern PROBE = Pattern.compile("\\.cairn-probe-[0-9a-f]{32}(-new)?");

    private FileNames() {}

    /** With a suffix such as {@code -3}, it is the name of a rank's scratch file. */
    public static String attempt(UUID id, String suffix) {
        return ".cairn-" + id.toString().replace("-", "") + suffix + ".tmp";
    }

    public static boolean isAttempt(String name) {
        return ATTEMPT.matcher(name).matches();
    }

    public static String probe(UUID id, String suffix) {
        return ".cairn-probe-" + id.toString().replace("-", "") + suffix;
    }

    public static boolean isProbe(String name) {
        return PROBE.matcher(name).matches();
    }
}
