package dev.cairn.session.internal.plan;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.ArrayDescription;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/**
 * Which arrays are compressed, and how.
 *
 * @param byPath for arrays and for whole groups
 *
 */
public record CompressionRules(Compression usual, Map<String, Compression> byPath) {
    /** The index that a compressed array needs would be larger than what a smaller one could save. */
    private static final int MIN_BYTES = 4096;

    /** The nearest path decides, then what the array declares, then the usual. */
    Compression choose(ArrayDescription array) {
        if (Arrays.stream(array.shape()).reduce(array.traits().type().bytes(), Math::multiplyExact) < MIN_BYTES) {
            return Compression.NONE;
        }
        for (String path = array.path(); !path.isEmpty(); path = path.substring(0, path.lastIndexOf('/'))) {
            Compression set = byPath.get(path);
            if (set != null) {
                return set;
            }
        }
        return Objects.requireNonNullElse(array.traits().compression(), usual);
    }
}
