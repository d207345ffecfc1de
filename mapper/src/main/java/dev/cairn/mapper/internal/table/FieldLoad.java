package dev.cairn.mapper.internal.table;

import dev.cairn.api.SchemaException;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Converter;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Loop;
import dev.cairn.mapper.internal.types.Loops;
import dev.cairn.mapper.internal.types.TextForm;
import dev.cairn.mapper.internal.types.TypeRules;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns of one field, checks that they fit its type, and gives the builder of its values.
 *
 * @param label names the field in a message
 */
record FieldLoad(StoredColumns stored, Window window, String path, String label, boolean finite, String units) {
    Builder builder(Declared type) {
        Builder values = valuesOf(type);
        ArrayDescription nulls = stored.column(path + StoredTable.NULLS, label);
        if (nulls == null) {
            return values;
        }
        if (type.raw().isPrimitive()) {
            throw refuse("is stored with nulls, which a " + type + " cannot hold; declare it as a box");
        }
        Window.Buffer flags = window.buffer(nulls, ElementType.BOOLEAN, false);
        return Builder.oneOf(List.of(values), position -> ((boolean[]) flags.cells)[position] ? -1 : 0);
    }

    private Builder valuesOf(Declared type) {
        TypeRules rules = stored.spec.rules();
        return switch (Kind.of(type, rules, stored.ownerType)) {
            case CONVERTED -> {
                Converter converter = Objects.requireNonNull(rules.converterOf(type.raw()));
                yield valuesOf(Declared.of(converter.stored()))
                        .then((from, to, count) ->
                                Column.map((Object[]) from, (Object[]) to, count, converter.restorer()));
            }
            case NUMBER -> numbers(type);
            case TEXT -> texts(type);
            case NUMBERS, ITEMS -> sequences(type);
            case OWNER -> {
                Object owner = stored.owner.get();
                yield Builder.each(position -> owner);
            }
            case OBJECT -> new ObjectLoad(this, type).builder();
        };
    }

    private Builder numbers(Declared type) {
        ArrayDescription column = stored.column(path, label);
        if (column == null || column.shape().length != window.axes) {
            throw mismatch(type);
        }
        ElementType element = Objects.requireNonNull(type.number());
        Builder numbers = Builder.numbers(buffer(window, column, element));
        return type.raw().isPrimitive() ? numbers : numbers.then(Loops.box(element.primitive()));
    }

    private Window.Buffer buffer(Window in, ArrayDescription column, ElementType declared) {
        ElementType type = column.traits().type();
        if (!type.fitsIn(declared)) {
            throw refuse("is stored as " + type + ", and not every " + type + " is exactly a value of type " + declared
                    + "; declare it as " + type);
        }
        if (type != declared) {
            stored.notes.add(stored.subject(path, label) + " was widened from " + type + " to " + declared + ".");
        }
        String storedUnits = column.traits().units();
        if (!storedUnits.isEmpty() && !storedUnits.equals(units)) {
            stored.slip(
                    Slip.CHANGED_UNITS,
                    path,
                    stored.subject(path, label) + " is stored in " + Names.quote(storedUnits) + ", not "
                            + Names.quote(units) + ", and was not converted",
                    "Declare the stored units, or convert the numbers after the load");
        }
        return in.buffer(column, declared, finite);
    }

    /** Where the elements of each value lie in a buffer: at a fixed width, or as ragged items. */
    private record Runs(Window.Buffer buffer, Window.@Nullable Items items) {
        int start(int position) {
            return items == null ? position * buffer.width() : items.offsets[position];
        }

        int length(int position) {
            return items == null ? buffer.width() : items.length(position);
        }
    }

    private Window.@Nullable Items items() {
        ArrayDescription starts = stored.column(path + "/" + TableSpec.START, label);
        ArrayDescription lengths = stored.column(path + "/" + TableSpec.LENGTH, label);
        return starts == null || lengths == null || stored.texts(path, TableSpec.DECLARED) != null
                ? null
                : window.items(starts, lengths, stored.rowsAt(itemPath()));
    }

    private String itemPath() {
        return path + "/" + TableSpec.VALUES;
    }

    private Runs runs(Declared type, ElementType element, boolean isText) {
        Window.Items items = items();
        ArrayDescription column = stored.column(items == null ? path : itemPath(), label);
        boolean wasText = column != null
                && (items == null
                        ? column.traits().form().folded() > 0
                        : stored.texts(path, TableSpec.ENCODING) != null);
        if (column == null || column.shape().length != (items == null ? window.axes + 1 : 1) || wasText != isText) {
            throw mismatch(type);
        }
        if (items != null && stored.column(itemPath() + StoredTable.NULLS, label) != null) {
            throw refuse("is stored with nulls among its items, which a " + type
                    + " cannot hold; declare it as it was stored");
        }
        return new Runs(buffer(items == null ? window : items.window, column, element), items);
    }

    private Builder texts(Declared type) {
        Runs runs = runs(type, ElementType.BYTE, true);
        TextForm form = Objects.requireNonNull(TextForm.of(type.raw()));
        Object[] constants = type.raw().isEnum() ? type.raw().getEnumConstants() : new Object[0];
        byte[][] names = Stream.of(constants)
                .map(each -> TextForm.format(each).getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        return Builder.each(position -> {
            byte[] bytes = (byte[]) runs.buffer().cells;
            int start = runs.start(position);
            int end = start + runs.length(position);
            while (end > start && bytes[end - 1] == 0) {
                end--;
            }
            for (int constant = 0; constant < names.length; constant++) {
                if (Arrays.equals(bytes, start, end, names[constant], 0, names[constant].length)) {
                    return constants[constant];
                }
            }
            String text = new String(bytes, start, end - start, StandardCharsets.UTF_8);
            Object value = form.parse(text);
            if (value == null) {
                throw refuse("is stored as " + Names.quote(text) + ", which is no "
                        + (type.raw().isEnum()
                                ? "constant of " + type.raw().getSimpleName() + "; add it to the enum"
                                : type.raw().getSimpleName() + "; declare it as it was stored"));
            }
            return value;
        });
    }

    /** An array of primitives and a list of their boxes load as each other. */
    private Builder sequences(Declared type) {
        Declared item = Containers.itemOf(type);
        Window.Items items = items();
        ElementType element = item.number();
        if (element != null && (item.raw().isPrimitive() || items == null)) {
            Runs runs = runs(type, element, false);
            Container container = containerOf(type);
            Loop box = Loops.box(element.primitive());
            return Builder.each(position -> {
                Object array = Array.newInstance(element.primitive(), runs.length(position));
                System.arraycopy(runs.buffer().cells, runs.start(position), array, 0, runs.length(position));
                if (item.raw().isPrimitive()) {
                    return array;
                }
                Object[] boxes = (Object[]) Array.newInstance(item.raw(), runs.length(position));
                box.run(array, boxes, boxes.length);
                return container.of(position, boxes);
            });
        }
        if (items == null || stored.texts(path, TableSpec.ENCODING) != null) {
            throw mismatch(type);
        }
        Builder values = items.window.total == 0
                ? Builder.none(Object.class)
                : new FieldLoad(stored, items.window, itemPath(), label, finite, units).builder(item);
        Container container = containerOf(type);
        int[] positions = new int[TableSpec.BATCH];
        return Builder.each(position -> {
            Object[] all = (Object[]) Array.newInstance(item.raw(), items.length(position));
            for (int done = 0; done < all.length; done += positions.length) {
                int count = Math.min(positions.length, all.length - done);
                for (int i = 0; i < count; i++) {
                    positions[i] = items.offsets[position] + done + i;
                }
                System.arraycopy(values.build(positions, count), 0, all, done, count);
            }
            return container.of(position, all);
        });
    }

    /** For each position, the place of its class among the stored ones. */
    IntUnaryOperator classNumbers(List<String> classes) {
        if (classes.size() <= 1) {
            return position -> 0;
        }
        ArrayDescription column = stored.column(path + "/" + TableSpec.CLASS, label);
        if (column == null) {
            throw refuse("has objects of several classes, but no column \"class\" that tells them apart; put it back");
        }
        Window.Buffer codes = window.buffer(column, ElementType.INT, false);
        return position -> {
            int code = ((int[]) codes.cells)[position];
            if (code < 0 || code >= classes.size()) {
                throw refuse(
                        "has the class number " + code + ", but the classes are " + classes + "; correct the file");
            }
            return code;
        };
    }

    /** Makes what the field holds at a position from its items. */
    private interface Container {
        Object of(int position, Object[] items);
    }

    private Container containerOf(Declared type) {
        if (type.raw().isArray()) {
            return (position, items) -> items;
        }
        List<String> classes = Objects.requireNonNullElse(stored.texts(path, TableSpec.CLASSES), List.of(""));
        List<Supplier<Object>> makers =
                classes.stream().map(name -> Containers.maker(type, name)).toList();
        IntUnaryOperator number = classNumbers(classes);
        return (position, items) -> {
            Object container = makers.get(number.applyAsInt(position)).get();
            for (Object item : items) {
                if (!Containers.add(container, item)) {
                    throw refuse("is stored with items that are equal, of which a "
                            + type.raw().getSimpleName() + " would keep one; declare it as it was stored");
                }
            }
            return container;
        };
    }

    SchemaException mismatch(Declared type) {
        ArrayDescription column = stored.column(path, label);
        return refuse(
                "is stored as " + (column == null ? "objects or lists" : column.traits()) + ", which does not load as "
                        + type + "; declare it as it was stored, or give the new field another name");
    }

    SchemaException refuse(String predicate) {
        return stored.refuse(path, label, predicate);
    }
}
