package dev.cairn.mapper.internal;

import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.Value;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An array or a list. Both are stored alike, so one loads as the other.
 *
 * @param arrayOf the component class of an array; null for a list
 */
record SequenceType(ValueType item, @Nullable Class<?> arrayOf) implements ValueType {
    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        return encoder.nested(() -> {
            if (item.isPrimitive()) {
                Cells cells = Cells.of(value, "");
                int count = (int) cells.length();
                encoder.spend((long) count * cells.type().bytes());
                Value.Numbers numbers = numbers(cells.type(), count);
                cells.copyTo(0, numbers.slab(), 0, count);
                return numbers;
            }
            Collection<?> values = value instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) value;
            List<Value> items = new ArrayList<>();
            for (Object each : values) {
                items.add(encoder.encode(item, each));
            }
            return packed(items);
        });
    }

    @Override
    public Value adapt(Value stored, Adapter adapter) {
        if (stored instanceof Value.Sequence sequence) {
            return packed(sequence.items().stream()
                    .map(each -> adapter.adapt(item, each))
                    .toList());
        }
        if (!(stored instanceof Value.Numbers numbers && item instanceof ScalarType scalar)) {
            throw adapter.mismatch(stored, this);
        }
        ElementType from = numbers.type();
        ElementType to = scalar.element();
        adapter.widen(from, to);
        if (from == to) {
            return numbers;
        }
        Slab source = numbers.slab();
        return filled(to, numbers.count(), i -> from.widen(source.bits(from, (int) i), to));
    }

    @Override
    public Object decode(Value value) {
        if (item.isPrimitive()) {
            return Objects.requireNonNull(value.toJava());
        }
        List<@Nullable Object> items = new ArrayList<>();
        List<Value> stored =
                value instanceof Value.Numbers numbers ? numbers.items() : ((Value.Sequence) value).items();
        stored.forEach(each -> items.add(item.decodeOrNull(each)));
        return arrayOf == null ? items : items.toArray((Object[]) Array.newInstance(arrayOf, items.size()));
    }

    private Value packed(List<Value> items) {
        return item instanceof ScalarType scalar && !items.contains(new Value.Null())
                ? filled(scalar.element(), items.size(), i -> ((Value.Scalar) items.get((int) i)).bits())
                : new Value.Sequence(items);
    }

    private static Value filled(ElementType type, int count, LongUnaryOperator bits) {
        Value.Numbers numbers = numbers(type, count);
        Slab slab = numbers.slab();
        for (int i = 0; i < count; i++) {
            slab.setBits(type, i, bits.applyAsLong(i));
        }
        return numbers;
    }

    private static Value.Numbers numbers(ElementType type, int count) {
        return new Value.Numbers(type, new byte[Math.multiplyExact(count, type.bytes())]);
    }

    @Override
    public String toString() {
        return arrayOf == null ? "a list of " + item : arrayOf.getSimpleName() + "[]";
    }
}
