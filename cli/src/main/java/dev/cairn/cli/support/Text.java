package dev.cairn.cli.support;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** Text for people. */
public final class Text {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Text() {}

    /** Spells out each character that could move the cursor, reorder a line or hide in it. */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            switch (Character.getType(c)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> {
                    for (char unit : Character.toChars(c)) {
                        safe.append(escape(unit));
                    }
                }
                default -> safe.appendCodePoint(c);
            }
        });
        return safe.toString();
    }

    /** A character as JSON and Java escape it. */
    static String escape(char c) {
        return switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(c);
        };
    }

    /** The message of a failure, with the command's remedy in place of the one for Java programs. */
    public static String message(Throwable failure) {
        return forCommand(String.valueOf(failure.getMessage()));
    }

    /** As {@link #message}, for a warning of the library. */
    public static String forCommand(String message) {
        return message.replace("use Session.importFrom or Cairn.openUnchecked", "read it with --unchecked");
    }

    /** The system's own words, without the path. */
    public static String reason(IOException failure) {
        if (failure instanceof FileSystemException refused) {
            return Objects.requireNonNullElse(
                    refused.getReason(),
                    failure instanceof AccessDeniedException ? "Permission denied" : "No such file");
        }
        return failure.getCause() instanceof IOException cause ? reason(cause) : String.valueOf(failure.getMessage());
    }

    /** A size such as {@code 1.5 GiB}. */
    public static String bytes(long count) {
        if (count < 1024) {
            return count + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(count)) / 10;
        return String.format(Locale.ROOT, "%.1f %s", count / Math.pow(1024, power), UNITS.get(power - 1));
    }

    /** A count with its noun, such as {@code 1 array} or {@code 40,000 arrays}. */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** A shape such as {@code 64 x 32}. */
    public static String shape(long[] shape) {
        return shape.length == 0
                ? "scalar"
                : Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(" x "));
    }
}
