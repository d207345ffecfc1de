package dev.cairn.mapper.internal;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;

/** A primitive type or its box. */
record ScalarType(ElementType element, boolean isPrimitive) implements ValueType {
    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        encoder.spend(2 * Long.BYTES);
        return new Value.Scalar(element, bits(value));
    }

    long bits(Object value) {
        return switch (element) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case BYTE -> (Byte) value;
            case SHORT -> (Short) value;
            case CHAR -> (Character) value;
            case INT -> (Integer) value;
            case LONG -> (Long) value;
            case FLOAT -> Float.floatToRawIntBits((Float) value);
            case DOUBLE -> Double.doubleToRawLongBits((Double) value);
        };
    }

    @Override
    public Value adapt(Value stored, Adapter adapter) {
        if (!(stored instanceof Value.Scalar scalar)) {
            throw adapter.mismatch(stored, this);
        }
        adapter.widen(scalar.type(), element);
        return new Value.Scalar(element, scalar.type().widen(scalar.bits(), element));
    }

    @Override
    public Object decode(Value value) {
        return element.box(((Value.Scalar) value).bits());
    }

    @Override
    public String toString() {
        return element.toString();
    }
}
