package dev.cairn.mapper.internal;

import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Declared;
import java.util.LinkedHashMap;
import java.util.Map;

/** A map with string keys. */
record MapType(Declared declared, ValueType item) implements ValueType {
    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        if (!declared.raw().isAssignableFrom(LinkedHashMap.class)) {
            encoder.checkOrder(value, declared);
        }
        return encoder.nested(() -> {
            Map<String, Value> entries = new LinkedHashMap<>();
            ((Map<?, ?>) value)
                    .forEach((key, each) -> entries.put(encoder.text((String) key), encoder.encode(item, each)));
            return new Value.Dictionary(entries);
        });
    }

    @Override
    public Value adapt(Value stored, Adapter adapter) {
        if (!(stored instanceof Value.Dictionary dictionary)) {
            throw adapter.mismatch(stored, this);
        }
        Map<String, Value> entries = new LinkedHashMap<>();
        dictionary.entries().forEach((key, each) -> entries.put(key, adapter.adapt(item, each)));
        return new Value.Dictionary(entries);
    }

    @Override
    public Object decode(Value value) {
        Object map = Containers.maker(declared, "").get();
        ((Value.Dictionary) value)
                .entries()
                .forEach((key, each) -> Containers.add(map, new Containers.Entry<>(key, item.decodeOrNull(each))));
        return map;
    }

    @Override
    public String toString() {
        return "a map of " + item;
    }
}
