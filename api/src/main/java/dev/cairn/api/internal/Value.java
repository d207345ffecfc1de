package dev.cairn.api.internal;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An attribute or a per-piece value, free of the user's classes. Equality is bit for bit. */
public sealed interface Value {
    record Null() implements Value {}

    /** A primitive, as {@link ElementType#widen} defines its bits. */
    record Scalar(ElementType type, long bits) implements Value {}

    /** A string, the name of an enum constant, or the standard text of an instant, a duration or a UUID. */
    record Text(String text) implements Value {}

    /** An array or a list of primitives with no null in it, packed little-endian. */
    record Numbers(ElementType type, byte[] bytes) implements Value {
        public int count() {
            return bytes.length / type.bytes();
        }

        /** A view of the bytes. */
        public Slab slab() {
            return new Slab(ByteBuffer.wrap(bytes));
        }

        /** Each number as a {@link Scalar}. */
        public List<Value> items() {
            Slab slab = slab();
            Value[] items = new Value[count()];
            Arrays.setAll(items, i -> new Scalar(type, slab.bits(type, i)));
            return List.of(items);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Numbers that && type == that.type && Arrays.equals(bytes, that.bytes);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(bytes);
        }
    }

    /** Any other array or list. */
    record Sequence(List<Value> items) implements Value {}

    /** A record; the map keeps the order of its components. */
    record Struct(Map<String, Value> members) implements Value {}

    /** A map, in its own order, which does not count for equality. */
    record Dictionary(Map<String, Value> entries) implements Value {}

    /** The items of a set, or the entries of a map whose keys are no strings. Their order does not count for equality. */
    record Unordered(List<Value> items) implements Value {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Unordered that
                    && items.size() == that.items.size()
                    && Set.copyOf(items).equals(Set.copyOf(that.items));
        }

        @Override
        public int hashCode() {
            return items.stream().mapToInt(Value::hashCode).sum();
        }
    }

    /** This value as a file holds it, with a {@link Sequence} for each {@link Unordered}. */
    default Value listed() {
        if (this instanceof Unordered unordered) {
            return new Sequence(unordered.items()).listed();
        }
        if (this instanceof Sequence sequence) {
            return new Sequence(sequence.items().stream().map(Value::listed).toList());
        }
        if (this instanceof Struct struct) {
            return new Struct(listed(struct.members()));
        }
        return this instanceof Dictionary dictionary ? new Dictionary(listed(dictionary.entries())) : this;
    }

    private static Map<String, Value> listed(Map<String, Value> values) {
        Map<String, Value> listed = new LinkedHashMap<>(values);
        listed.replaceAll((name, value) -> value.listed());
        return listed;
    }

    /** This value as boxes, strings, primitive arrays, lists and maps. */
    default @Nullable Object toJava() {
        if (this instanceof Scalar scalar) {
            return scalar.type().box(scalar.bits());
        }
        if (this instanceof Text text) {
            return text.text();
        }
        if (this instanceof Numbers numbers) {
            Object array = Array.newInstance(numbers.type().primitive(), numbers.count());
            ArrayCells.unpack(numbers.type(), array, 0, numbers.slab(), 0, numbers.count());
            return array;
        }
        if (this instanceof Sequence sequence) {
            return sequence.items().stream().map(Value::toJava).toList();
        }
        if (this instanceof Struct struct) {
            return toJava(struct.members());
        }
        return this instanceof Dictionary dictionary ? toJava(dictionary.entries()) : null;
    }

    private static Map<String, @Nullable Object> toJava(Map<String, Value> values) {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        values.forEach((name, value) -> plain.put(name, value.toJava()));
        return Collections.unmodifiableMap(plain);
    }
}
