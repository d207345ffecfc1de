package dev.cairn.storage.internal.store;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that the stores give. */
public final class FileNames {
    private static final String PIN = ".keep";
    private static final Pattern CHECKPOINT = Pattern.compile("checkpoint-(\\d{6}|[1-9]\\d{6,17})\\.h5");
    private static final Pattern ATTEMPT = Pattern.compile("\\.cairn-[0-9a-f]{32}(-\\d+)?\\.tmp");
    private static final Pattern PROBE = Pattern.compile("\\.cairn-probe-[0-9a-f]{32}(-new)?");

    private FileNames() {}

    public static String checkpoint(long sequence) {
        return String.format(Locale.ROOT, "checkpoint-%06d.h5", sequence);
    }

    public static OptionalLong sequenceOf(String name) {
        Matcher checkpoint = CHECKPOINT.matcher(name);
        return checkpoint.matches() ? OptionalLong.of(Long.parseLong(checkpoint.group(1))) : OptionalLong.empty();
    }

    /** A pin is an empty file beside its checkpoint, so it outlasts the run, and a user can set one from a shell. */
    public static String pin(long sequence) {
        return checkpoint(sequence) + PIN;
    }

    static OptionalLong pinnedBy(String name) {
        return name.endsWith(PIN) ? sequenceOf(name.substring(0, name.length() - PIN.length())) : OptionalLong.empty();
    }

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
