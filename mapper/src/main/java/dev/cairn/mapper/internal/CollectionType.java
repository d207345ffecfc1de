package dev.cairn.mapper.internal;

import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Declared;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A collection, or a map whose keys are no strings, stored as the list of its items. */
record CollectionType(Declared declared, ValueType item) implements ValueType {
    private SequenceType list() {
        return new SequenceType(item, null);
    }

    private boolean isUnordered() {
        return Containers.isMap(declared) || Set.class.isAssignableFrom(declared.raw());
    }

    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        encoder.checkOrder(value, declared);
        Value listed = list().encode(value instanceof Map ? Containers.items(value) : value, encoder);
        return isUnordered() || value instanceof Set ? unordered(listed) : listed;
    }

    private static Value.Unordered unordered(Value listed) {
        return new Value.Unordered(
                listed instanceof Value.Numbers numbers ? numbers.items() : ((Value.Sequence) listed).items());
    }

    @Override
    public Value adapt(Value stored, Adapter adapter) {
        if (!isUnordered()) {
            return adapter.adapt(list(), stored);
        }
        Value listed = stored instanceof Value.Dictionary map && item instanceof EntryType
                ? new Value.Sequence(map.entries().entrySet().stream()
                        .map(entry -> EntryType.of(new Value.Text(entry.getKey()), entry.getValue()))
                        .toList())
                : stored;
        return unordered(adapter.adapt(list(), listed));
    }

    @Override
    public Object decode(Value value) {
        Object container = Containers.maker(declared, "").get();
        for (Object each : (List<?>)
                list().decode(value instanceof Value.Unordered set ? new Value.Sequence(set.items()) : value)) {
            if (!Containers.add(container, each)) {
                throw new SchemaException(
                        "A " + declared
                                + " is stored with items that are equal, of which it would keep one; declare it as it was stored");
            }
        }
        return container;
    }

    @Override
    public String toString() {
        return (Containers.isMap(declared) ? "a map of " : isUnordered() ? "a set of " : "a list of ") + item;
    }
}
