package dev.cairn.mapper.internal;

import dev.cairn.api.CallbackException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Converter;
import dev.cairn.mapper.internal.types.Declared;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Encodes one member's value within the limits. */
final class ValueEncoder {
    /** More than a file spends on a string beside its bytes, and on the header of a list, a map or a record. */
    private static final int OVERHEAD_BYTES = 48;

    private final String label;
    private final boolean isRefilled;
    private long bytes;
    private int depth;

    /** {@code isRefilled} says that a load keeps the member's own collection, and with it any comparator. */
    ValueEncoder(String label, boolean isRefilled) {
        this.label = label;
        this.isRefilled = isRefilled;
    }

    /** Refuses a sorted collection that a load would sort differently. */
    void checkOrder(Object container, Declared declared) {
        if (depth > 0
                && Containers.isSorted(container)
                && !Containers.isSorted(Containers.maker(declared, "").get())) {
            throw new MappingException(
                    label + " holds a " + container.getClass().getSimpleName() + " that is declared as a "
                            + declared.raw().getSimpleName()
                            + ", so a load would not keep it sorted; declare it as what it is");
        }
        if (Containers.hasComparator(container) && (depth > 0 || !isRefilled)) {
            throw new MappingException(
                    label + " has a " + container.getClass().getSimpleName()
                            + " with a comparator, which a file cannot hold; keep it in a final field of its own, which a load refills");
        }
    }

    Value encode(ValueType type, @Nullable Object value) {
        if (value == null) {
            spend(OVERHEAD_BYTES);
            return new Value.Null();
        }
        return type.encode(value, this);
    }

    Object convert(Converter converter, Object value) {
        try {
            return converter.storer().apply(value);
        } catch (MappingException e) {
            throw new MappingException(label + ": " + e.getMessage(), e);
        } catch (CallbackException e) {
            throw new CallbackException(label + ": " + e.getMessage(), e.getCause());
        }
    }

    /** Checks and counts a string or a key. */
    String text(@Nullable String text) {
        if (text == null) {
            throw new MappingException(label + " has a map with a null key; remove that entry");
        }
        Names.text(text, Limits.VALUE_BYTES, "In " + label + ", the text");
        long length = OVERHEAD_BYTES;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            length += c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
        }
        spend(length);
        return text;
    }

    void spend(long count) {
        bytes += count;
        if (bytes > Limits.VALUE_BYTES) {
            throw new LimitException(label + " takes more than the limit of " + Limits.VALUE_BYTES
                    + " bytes for one value; store large data as a @FieldArray");
        }
    }

    /** Encodes a list, a map or a record. */
    Value nested(Supplier<Value> contents) {
        if (++depth > Limits.VALUE_DEPTH) {
            throw new LimitException(
                    label + " is nested more than " + Limits.VALUE_DEPTH + " deep, or contains itself; flatten it");
        }
        spend(OVERHEAD_BYTES);
        Value value = contents.get();
        depth--;
        return value;
    }
}
