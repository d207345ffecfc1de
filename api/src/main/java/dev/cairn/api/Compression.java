package dev.cairn.api;

import dev.cairn.api.internal.Names;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How the chunks of an array are stored. Both codecs are lossless, and first shuffle the bytes of the elements, which
 * lets smooth fields compress. All calls are local.
 *
 * @param level higher is smaller and slower: 1 to 9 for deflate, 1 to 19 for Zstandard, and 0 for none
 */
public record Compression(Codec codec, int level) {
    /** The cells as they are. */
    public static final Compression NONE = new Compression(Codec.NONE, 0);

    private static final Pattern TEXT = Pattern.compile("(none|deflate|zstd)(?::(\\d{1,9}))?");

    /** The algorithms. */
    public enum Codec {
        /** No compression. */
        NONE(0, 0),
        /** HDF5's own filter, which any reader has. */
        DEFLATE(1, 9),
        /** Zstandard: several times as fast. Other readers need HDF5's filter 32015, as hdf5plugin gives h5py. */
        ZSTD(1, 19);

        private final int lowestLevel;
        private final int highestLevel;

        Codec(int lowestLevel, int highestLevel) {
            this.lowestLevel = lowestLevel;
            this.highestLevel = highestLevel;
        }
    }

    /** Refuses a level that the codec does not have. */
    public Compression {
        if (level < codec.lowestLevel || level > codec.highestLevel) {
            throw new IllegalArgumentException("The level of " + codec + " must be from " + codec.lowestLevel + " to "
                    + codec.highestLevel + ", not " + level);
        }
    }

    /** Shuffle and deflate. */
    public static Compression deflate(int level) {
        return new Compression(Codec.DEFLATE, level);
    }

    /** Shuffle and Zstandard. */
    public static Compression zstd(int level) {
        return new Compression(Codec.ZSTD, level);
    }

    /** Parses {@code none}, {@code deflate} or {@code zstd}, in any case. The level is 1, or follows as in {@code zstd:3}. */
    public static Compression of(String text) {
        Matcher parts = TEXT.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    Names.quote(text) + " is no compression; use none, deflate or zstd, or add a level as in zstd:3");
        }
        Codec codec = Codec.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
        return new Compression(codec, parts.group(2) == null ? codec.lowestLevel : Integer.parseInt(parts.group(2)));
    }

    /** The form that {@link #of} takes. */
    @Override
    public String toString() {
        return codec.name().toLowerCase(Locale.ROOT) + (codec == Codec.NONE ? "" : ":" + level);
    }
}
