package dev.cairn.api;

import dev.cairn.api.internal.Names;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the ranks are divided among the files of a checkpoint in parts. The ranks of one part write one file, and a small top
 * file shows each array whole. There are never more parts than ranks, or than {@link Limits#PARTS}. All calls are local.
 */
public final class Parts {
    private static final Parts PER_HOST = new Parts("per-host", Limits.PARTS);
    private static final Parts PER_RANK = new Parts("per-rank", Limits.PARTS);

    private final String name;
    private final int most;

    private Parts(String name, int most) {
        this.name = name;
        this.most = most;
    }

    /** One part for the ranks of each host. */
    public static Parts perHost() {
        return PER_HOST;
    }

    /** One part for each rank. */
    public static Parts perRank() {
        return PER_RANK;
    }

    /** So many parts, each for an even run of the ranks. */
    public static Parts of(int count) {
        if (count < 1 || count > Limits.PARTS) {
            throw new IllegalArgumentException(
                    "The number of parts must be from 1 to " + Limits.PARTS + ", not " + count);
        }
        return new Parts(Integer.toString(count), count);
    }

    /** Reads {@code per-host}, {@code per-rank} or a number, in any case, and with or without the hyphen. */
    public static Parts of(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^per[-_ ]?", "per-");
        if (word.matches("-?\\d{1,9}")) {
            return of(Integer.parseInt(word));
        }
        return Stream.of(PER_HOST, PER_RANK)
                .filter(parts -> parts.name.equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The parts must be per-host, per-rank or a number, not " + Names.quote(text)));
    }

    /** Whether the ranks of a host always share their part. */
    public boolean isPerHost() {
        return equals(PER_HOST);
    }

    /** The most parts that one commit writes. */
    public int most() {
        return most;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Parts parts && name.equals(parts.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** As {@link #of(String)} reads it. */
    @Override
    public String toString() {
        return name;
    }
}
