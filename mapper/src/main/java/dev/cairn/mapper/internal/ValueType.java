package dev.cairn.mapper.internal;

import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Value;
import org.jspecify.annotations.Nullable;

/** How one declared Java type becomes a {@link Value} and back. Null is dealt with around these methods. */
interface ValueType {
    Value encode(Object value, ValueEncoder encoder);

    /**
     * Turns a stored value into the one that this type would have written, without running user code.
     *
     * @throws SchemaException if it does not fit
     */
    Value adapt(Value stored, Adapter adapter);

    /** Builds the Java value of an adapted one. */
    Object decode(Value value);

    default @Nullable Object decodeOrNull(Value value) {
        return value instanceof Value.Null ? null : decode(value);
    }

    default boolean isPrimitive() {
        return false;
    }
}
