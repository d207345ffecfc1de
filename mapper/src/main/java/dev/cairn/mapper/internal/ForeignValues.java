package dev.cairn.mapper.internal;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Other programs do not choose the types of their attributes: Python has only 64-bit numbers, and netCDF only lists. So an
 * imported value is judged by what it is, and is converted wherever that changes no number.
 */
final class ForeignValues {
    private ForeignValues() {}

    /** The value in the form of the type, or as it is if that would not be exact. */
    static Value fit(ValueType type, Value stored) {
        if (type instanceof ScalarType scalar) {
            List<Value> items = itemsOf(stored);
            return items.size() == 1 && items.get(0) instanceof Value.Scalar only
                    ? convert(only, scalar.element())
                    : stored;
        }
        if (type instanceof SequenceType && (stored instanceof Value.Numbers || stored instanceof Value.Scalar)) {
            return new Value.Sequence(itemsOf(stored));
        }
        if (type instanceof MapType && stored instanceof Value.Sequence entries) {
            return asMap(entries);
        }
        return stored;
    }

    private static List<Value> itemsOf(Value stored) {
        return stored instanceof Value.Numbers numbers ? numbers.items() : List.of(stored);
    }

    private static Value convert(Value.Scalar stored, ElementType to) {
        ElementType from = stored.type();
        if (from == to || from == ElementType.BOOLEAN) {
            return stored;
        }
        double real = Double.longBitsToDouble(from.widen(stored.bits(), ElementType.DOUBLE));
        long whole = from.isFloating() ? (long) real : stored.bits();
        boolean isWhole = !from.isFloating() || (Math.abs(real) < 0x1p63 && (double) whole == real);
        boolean isReal = from.isFloating() || (real < 0x1p63 && (long) real == whole);
        boolean exact = switch (to) {
            case BOOLEAN -> isWhole && (whole == 0 || whole == 1);
            case BYTE -> isWhole && whole == (byte) whole;
            case SHORT -> isWhole && whole == (short) whole;
            case CHAR -> isWhole && whole == (char) whole;
            case INT -> isWhole && whole == (int) whole;
            case LONG -> isWhole;
            case FLOAT -> isReal && ((float) real == real || Double.isNaN(real));
            case DOUBLE -> isReal;
        };
        long bits = to.isFloating()
                ? to == ElementType.FLOAT ? Float.floatToRawIntBits((float) real) : Double.doubleToRawLongBits(real)
                : whole;
        return exact ? new Value.Scalar(to, bits) : stored;
    }

    /** HDF5 has no maps, so Cairn stores one as the list of its entries. */
    private static Value asMap(Value.Sequence entries) {
        Map<String, Value> map = new LinkedHashMap<>();
        for (Value item : entries.items()) {
            if (!(item instanceof Value.Struct entry
                    && entry.members().keySet().equals(Set.of("key", "value"))
                    && entry.members().get("key") instanceof Value.Text key
                    && map.put(key.text(), entry.members().get("value")) == null)) {
                return entries;
            }
        }
        return new Value.Dictionary(map);
    }
}
