package dev.cairn.mapper.internal;

import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Containers;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** An entry of a map whose keys are no strings. */
record EntryType(ValueType key, ValueType item) implements ValueType {
    private static final String KEY = "key";
    private static final String VALUE = "value";

    static Value of(Value key, Value value) {
        Map<String, Value> members = new LinkedHashMap<>();
        members.put(KEY, key);
        members.put(VALUE, value);
        return new Value.Struct(members);
    }

    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        Containers.Entry<?, ?> entry = (Containers.Entry<?, ?>) value;
        return of(encoder.encode(key, entry.key()), encoder.encode(item, entry.value()));
    }

    @Override
    public Value adapt(Value stored, Adapter adapter) {
        if (!(stored instanceof Value.Struct entry && entry.members().keySet().equals(Set.of(KEY, VALUE)))) {
            throw adapter.mismatch(stored, this);
        }
        return of(adapter.adapt(key, part(entry, KEY)), adapter.adapt(item, part(entry, VALUE)));
    }

    @Override
    public Object decode(Value value) {
        return new Containers.Entry<>(key.decodeOrNull(part(value, KEY)), item.decodeOrNull(part(value, VALUE)));
    }

    private static Value part(Value entry, String name) {
        return Objects.requireNonNull(((Value.Struct) entry).members().get(name));
    }

    @Override
    public String toString() {
        return key + " to " + item;
    }
}
