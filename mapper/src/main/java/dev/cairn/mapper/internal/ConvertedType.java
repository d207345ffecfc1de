package dev.cairn.mapper.internal;

import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Converter;

/** A small value that is stored as what its converter makes of it. */
record ConvertedType(Converter converter, ValueType stored) implements ValueType {
    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        return encoder.encode(stored, encoder.convert(converter, value));
    }

    @Override
    public Value adapt(Value value, Adapter adapter) {
        return adapter.adapt(stored, value);
    }

    @Override
    public Object decode(Value value) {
        return converter.restorer().apply(stored.decode(value));
    }

    @Override
    public String toString() {
        return converter.type().getSimpleName();
    }
}
