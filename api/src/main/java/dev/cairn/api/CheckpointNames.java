package dev.cairn.api;

import dev.cairn.api.internal.Names;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the files of a run are named, for programs that look at its directory themselves. No call touches a file. */
public final class CheckpointNames {
    private static final Pattern EXACT = Pattern.compile("checkpoint-(\\d{6}|[1-9]\\d{6,17})\\.h5");
    private static final Pattern LOOSE = Pattern.compile("checkpoint-\\d+\\.h5(\\.keep)?", Pattern.CASE_INSENSITIVE);

    private static final Pattern PARTS =
            Pattern.compile("checkpoint-\\d{6,18}\\.parts-[0-9a-f]{8}|\\.cairn-[0-9a-f]{32}-parts\\.tmp");

    private CheckpointNames() {}

    /** The name of a checkpoint, such as {@code checkpoint-000042.h5}. */
    public static String of(long sequence) {
        return "checkpoint-" + Names.padded(sequence) + ".h5";
    }

    /** The name of the empty file that pins a checkpoint. */
    public static String pinOf(long sequence) {
        return of(sequence) + ".keep";
    }

    /** The sequence of a file that a restart would take for a checkpoint; empty for any other. */
    public static OptionalLong sequenceOf(Path file) {
        return sequenceOf(String.valueOf(file.getFileName()));
    }

    /** The same for a bare name. */
    public static OptionalLong sequenceOf(String file) {
        Matcher name = EXACT.matcher(file);
        return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
    }

    /** Whether a name is that of a folder of {@link Parts}, such as {@code checkpoint-000042.parts-5f3a9c01}, or of an unfinished one. */
    public static boolean isFolderOfParts(String name) {
        return PARTS.matcher(name).matches();
    }

    /** Whether a file could be mistaken for a checkpoint or a pin, by a person or by a file system that ignores case. */
    public static boolean resembles(Path file) {
        return LOOSE.matcher(String.valueOf(file.getFileName())).matches();
    }
}
