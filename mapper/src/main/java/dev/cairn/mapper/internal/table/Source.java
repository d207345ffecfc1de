package dev.cairn.mapper.internal.table;

import dev.cairn.mapper.internal.types.Loops;
import org.jspecify.annotations.Nullable;

/** The values of a column in memory. */
interface Source {
    /** Gives at most {@link TableSpec#BATCH} values, each of which may be null or {@link Loops#ABSENT}. */
    void fetch(long from, int count, @Nullable Object[] into);
}
