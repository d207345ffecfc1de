package dev.cairn.mapper.internal.table;

import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Reflection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a column lies in its table.
 *
 * @param id the same on all ranks, and known before the names of the columns are
 * @param label names the column in an error
 * @param owner the object that holds the table; null while only its class is checked
 * @param above the classes of the objects that lead here
 * @param isOwn its objects are the program's own, and not made by a converter
 * @param isRow it has one value for each row
 */
record Place(
        TableSpec table,
        String id,
        String label,
        Class<?> ownerType,
        @Nullable Object owner,
        Survey survey,
        Source source,
        List<Declared> above,
        int depth,
        boolean isOwn,
        boolean isRow,
        boolean finite,
        String units) {

    static Place root(
            TableSpec table,
            String path,
            String label,
            Class<?> ownerType,
            @Nullable Object owner,
            Survey survey,
            Source source) {
        return new Place(
                table,
                path,
                label,
                ownerType,
                owner,
                survey,
                source,
                List.of(),
                0,
                true,
                true,
                table.traits().finite(),
                table.traits().units());
    }

    Place field(List<Declared> holder, RowField field, String fieldId, Source values) {
        return new Place(
                table,
                id + "/" + fieldId,
                Reflection.nameOf(field.field()) + " in " + label,
                ownerType,
                owner,
                survey,
                values,
                Stream.concat(above.stream(), holder.stream()).toList(),
                depth + 1,
                isOwn,
                isRow,
                finite || field.isFinite(),
                field.units().isEmpty() ? units : field.units());
    }

    Place items(Source values) {
        return new Place(
                table,
                id + "/" + TableSpec.VALUES,
                label,
                ownerType,
                owner,
                survey,
                values,
                above,
                depth + 1,
                isOwn,
                false,
                finite,
                units);
    }

    Place converted(Source values) {
        return new Place(
                table, id + "/", label, ownerType, owner, survey, values, above, depth + 1, false, isRow, finite,
                units);
    }

    /** Names the value at a position. */
    String label(long position) {
        return isRow ? "In row " + position + ", " + label : label;
    }
}
