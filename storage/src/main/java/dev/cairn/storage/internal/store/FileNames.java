package dev.cairn.storage.internal.store;

import dev.cairn.api.CheckpointNames;
import dev.cairn.api.internal.Names;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** The names of the hidden files of a run, and of parts. {@link CheckpointNames} has the others. */
public final class FileNames {

    private static final Pattern ATTEMPT = Pattern.compile("\\.cairn-[0-9a-f]{32}(-\\d+|-parts|-old)?\\.tmp");
    private static final Pattern PROBE = Pattern.compile("\\.cairn-probe-[0-9a-f]{32}(-new)?");

    private static final Pattern PART = Pattern.compile("part-\\d+\\.h5");
    private static final int ID_AT = ".cairn-".length();
    private static final int HALF_DIGITS = 16;

    private FileNames() {}

    /** The folder of a checkpoint's parts. With the id in its name, it is never taken for that of another. */
    public static String parts(long sequence, UUID id) {
        return "checkpoint-" + Names.padded(sequence) + endOfParts(id);
    }

    private static String endOfParts(UUID id) {
        return ".parts-" + HexFormat.of().toHexDigits((int) id.getLeastSignificantBits());
    }

    public static boolean isPartsOf(String name, UUID id) {
        return name.endsWith(endOfParts(id)) && CheckpointNames.isFolderOfParts(name);
    }

    /** The name that the top file of a folder had at first. */
    public static String topOf(String parts) {
        return parts.substring(0, parts.indexOf('.')) + ".h5";
    }

    public static String part(int number) {
        return "part-" + number + ".h5";
    }

    public static boolean isPart(String name) {
        return PART.matcher(name).matches();
    }

    public static UUID idOf(String attempt) {
        int middle = ID_AT + HALF_DIGITS;
        return new UUID(
                HexFormat.fromHexDigitsToLong(attempt, ID_AT, middle),
                HexFormat.fromHexDigitsToLong(attempt, middle, middle + HALF_DIGITS));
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
