package dev.cairn.api.internal;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint holds for one group. A group that it lacks is one with no pieces and nothing in it.
 *
 * @param arrays by name
 * @param nullArrays the names of the arrays that were null in some piece
 * @param perPiece the names of the per-piece values
 * @param rowTotals the rows of all pieces, by the name of each {@code Rows} decomposition
 * @param tables the names of the tables
 * @param table gives what lies at a name, which in an imported file need not be known as a table
 * @param unreadable null in a checkpoint; in an imported file, why some of its arrays and attributes cannot be read
 */
public record StoredGroup(
        String path,
        long pieceCount,
        Map<String, Value> attributes,
        Map<String, ArrayDescription> arrays,
        Set<String> nullArrays,
        Set<String> perPiece,
        Map<String, Long> rowTotals,
        Set<String> tables,
        Function<String, StoredTable> table,
        @Nullable Map<String, String> unreadable) {

    public boolean isImported() {
        return unreadable != null;
    }
}
