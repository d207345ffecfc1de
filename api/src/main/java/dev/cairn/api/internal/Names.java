package dev.cairn.api.internal;

import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.MappingException;
import java.nio.charset.StandardCharsets;
import java.util.function.IntPredicate;

/** The rules for users' text. A name that passes is stored as it is, and can only mean itself. */
public final class Names {
    /** The group of Cairn's own tables. */
    public static final String RESERVED = ".cairn";

    private static final int QUOTED_CHARS = 80;
    private static final int SEQUENCE_DIGITS = 6;

    private Names() {}

    /**
     * Checks one segment of a path, or the name of an attribute.
     *
     * @param what says in an error whose name it is
     */
    public static String segment(String name, String what) {
        if (name.isEmpty()
                || name.equals(".")
                || name.equals("..")
                || name.equals(RESERVED)
                || hasAny(name, c -> c == '/' || Character.isISOControl(c))) {
            throw new MappingException(
                    what + " " + quote(name) + " cannot be stored: choose one that is not empty, \".\", \"..\" or \""
                            + RESERVED + "\", and has no slash or control character");
        }
        return text(name, Limits.NAME_BYTES, what);
    }

    /** Checks a path, with or without its leading slash, and returns it with one. */
    public static String path(String path) {
        String relative = path.startsWith("/") ? path.substring(1) : path;
        String[] segments = relative.split("/", Limits.PATH_DEPTH + 1);
        if (segments.length > Limits.PATH_DEPTH) {
            throw new LimitException(
                    "The path " + quote(path) + " has more than " + Limits.PATH_DEPTH + " segments; flatten it");
        }
        String what = "In the path " + quote(path) + ", the name";
        for (String segment : segments) {
            segment(segment, what);
        }
        return "/" + relative;
    }

    /** Checks that HDF5 can hold a text unchanged, in at most {@code maxBytes} of UTF-8. */
    public static String text(String text, int maxBytes, String what) {
        if (text.length() > maxBytes
                || (text.length() > maxBytes / 3 && text.getBytes(StandardCharsets.UTF_8).length > maxBytes)) {
            throw new LimitException(
                    what + " " + quote(text) + " is longer than the limit of " + maxBytes + " bytes; shorten it");
        }
        if (hasAny(text, c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw new MappingException(
                    what + " " + quote(text)
                            + " has a NUL or half a surrogate pair, which an HDF5 string cannot hold; remove it, or store bytes");
        }
        return text;
    }

    private static boolean hasAny(String text, IntPredicate codePoint) {
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            if (codePoint.test(text.codePointAt(at))) {
                return true;
            }
        }
        return false;
    }

    /** A checkpoint's number as file names have it. A formatter would load the JDK's locales, which a restart should not wait for. */
    public static String padded(long sequence) {
        String digits = Long.toString(sequence);
        return "0".repeat(Math.max(0, SEQUENCE_DIGITS - digits.length())) + digits;
    }

    /** A text for a message: in quotes, cut short, and with control characters spelled out. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().limit(QUOTED_CHARS).forEach(c -> {
            if (Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE) {
                quoted.append(String.format("\\u%04x", c));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted + (text.codePointCount(0, text.length()) > QUOTED_CHARS ? "...\"" : "\"");
    }
}
