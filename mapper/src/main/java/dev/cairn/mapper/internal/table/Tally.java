package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.util.SortedSet;
import java.util.TreeSet;

/** What the values of one column are like: at first on this rank, and then on all. */
final class Tally {
    final SortedSet<String> classes = new TreeSet<>();
    boolean hasNull;

    // Of arrays, collections and texts.
    long count;
    long sum;
    int shortest = Integer.MAX_VALUE;
    int longest;

    void addLength(int length) {
        count++;
        sum += length;
        shortest = Math.min(shortest, length);
        longest = Math.max(longest, length);
    }

    void encode(Encoder out) {
        out.list(classes, Encoder::text)
                .flag(hasNull)
                .number(count)
                .number(sum)
                .number(shortest)
                .number(longest);
    }

    Tally absorb(Decoder in) {
        classes.addAll(in.list(Decoder::text));
        hasNull |= in.flag();
        count += in.number();
        sum += in.number();
        shortest = Math.min(shortest, in.integer());
        longest = Math.max(longest, in.integer());
        return this;
    }
}
