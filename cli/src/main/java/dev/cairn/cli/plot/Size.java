package dev.cairn.cli.plot;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** The pixels of a picture. */
record Size(int width, int height) {
    static final Size DEFAULT = new Size(1200, 900);

    private static final Pattern FORM = Pattern.compile("([0-9]{1,4})[xX]([0-9]{1,4})");
    private static final int LEAST_SIDE = 300;
    private static final int MOST_SIDE = 4096;

    /** As many as fit in a heap of 256 MiB. */
    private static final int MOST_PIXELS = 3840 * 2160;

    static Size parse(String text) {
        Matcher sides = FORM.matcher(text);
        if (sides.matches()) {
            int width = Integer.parseInt(sides.group(1));
            int height = Integer.parseInt(sides.group(2));
            if (Math.min(width, height) >= LEAST_SIDE
                    && Math.max(width, height) <= MOST_SIDE
                    && width * height <= MOST_PIXELS) {
                return new Size(width, height);
            }
        }
        throw new TypeConversionException("'" + text + "' is not WIDTHxHEIGHT with sides of " + LEAST_SIDE + " to "
                + MOST_SIDE + " pixels, and at most the area of 3840x2160");
    }
}
