package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Slab;
import dev.cairn.mapper.internal.types.Loops;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The primitive fields of a column of objects. A commit asks for the chunks of all columns of one run of rows in turn, so the
 * first request reads every field, and the others are served from what it read.
 */
final class NumberFields {
    private static final int ROWS = CellForm.COLUMN_CHUNK_ROWS;

    /** So many fields of a chunk's rows stay in the cache. */
    private static final int MAX_FIELDS = 16;

    /** What was read last, of all tables. */
    static final class Held {
        private final Map<ElementType, List<Object>> arrays = new EnumMap<>(ElementType.class);
        private @Nullable Object[] objects = {};
        private @Nullable NumberFields fields;
        private long from;
        private int count;

        private Object array(ElementType type, int number) {
            List<Object> ofType = arrays.computeIfAbsent(type, key -> new ArrayList<>());
            while (ofType.size() <= number) {
                ofType.add(Array.newInstance(type.primitive(), ROWS));
            }
            return ofType.get(number);
        }
    }

    private final Place place;
    private final Class<?> type;
    private final List<Field> fields;

    private final Object[] arrays;

    private NumberFields(Place place, Class<?> type, List<Field> fields) {
        this.place = place;
        this.type = type;
        this.fields = fields;
        arrays = new Object[fields.size()];
    }

    /** Null where reading the fields one by one is as good. */
    static @Nullable NumberFields of(Place place, List<Class<?>> classes, Datasets out) {
        if (classes.size() != 1 || !out.isLongRun()) {
            return null;
        }
        List<Field> fields = Reflection.stateFields(classes.get(0)).stream()
                .filter(field -> field.getType().isPrimitive())
                .toList();
        return fields.size() < 2 || fields.size() > MAX_FIELDS ? null : new NumberFields(place, classes.get(0), fields);
    }

    /** The packer of one of the fields, which leaves all but requests for most of a chunk to {@code alone}. */
    Datasets.Packer packer(List<Field> namesakes, Datasets.Packer alone) {
        int number = namesakes.stream().mapToInt(fields::indexOf).max().orElseThrow();
        return new Datasets.Packer() {
            @Override
            public void pack(long from, int count, Slab slab, int at) {
                alone.pack(from, count, slab, at);
            }

            @Override
            public boolean packRun(long from, int count, Slab slab, int at) {
                return serve(number, from, count, slab, at);
            }
        };
    }

    private boolean serve(int number, long from, int count, Slab slab, int at) {
        if (count <= ROWS / 2 || count > ROWS) {
            return false;
        }
        Held held = place.survey().scratch.held;
        if (held.fields != this || held.from != from || held.count != count) {
            held.fields = null;
            read(from, count, held);
            held.fields = this;
            held.from = from;
            held.count = count;
        }

        slab.put(typeOf(number), at, arrays[number], 0, count);
        return true;
    }

    private ElementType typeOf(int number) {
        return Objects.requireNonNull(ElementType.of(fields.get(number).getType()));
    }

    private void read(long from, int count, Held held) {
        if (held.objects.length == 0) {
            held.objects = new Object[ROWS];
        }
        for (int number = 0; number < fields.size(); number++) {
            arrays[number] = held.array(typeOf(number), number);
        }
        @Nullable Object[] batch = place.survey().scratch.objects(0);
        for (int done = 0; done < count; done += batch.length) {
            place.source().fetch(from + done, Math.min(batch.length, count - done), batch);
            System.arraycopy(batch, 0, held.objects, done, Math.min(batch.length, count - done));
        }
        Loops.spread(type, fields).run(held.objects, arrays, count);
    }
}
