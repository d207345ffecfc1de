package dev.cairn.storage.internal.imports;

import dev.cairn.api.internal.ElementType;
import java.util.OptionalDouble;

/** Turns a stored number into one of a member's type, and refuses what would change it. */
record Decoding(Conventions conventions, ElementType to, OptionalDouble missing) {
    long decode(long bits) {
        if (conventions.isMissing(bits)) {
            if (missing.isEmpty() && !to.isFloating()) {
                throw new Unclear("the file marks a cell as missing, and the type " + to
                        + " has no NaN; import it with ImportOptions.missingAs, or into doubles");
            }
            try {
                return ofReal(missing.orElse(Double.NaN), true);
            } catch (Unclear e) {
                throw new Unclear(
                        "a cell is missing, and the value of missingAs is not one of type " + to + "; give it another");
            }
        }
        // Packed numbers have fewer digits than a float.
        return conventions.isWhole()
                ? ofWhole(conventions.whole(bits))
                : ofReal(conventions.value(bits), conventions.isPacked());
    }

    private long ofWhole(long value) {
        boolean exact = switch (to) {
            case BOOLEAN -> value == 0 || value == 1;
            case BYTE -> value == (byte) value;
            case SHORT -> value == (short) value;
            case CHAR -> value == (char) value;
            case INT -> value == (int) value;
            case LONG -> true;
            case FLOAT -> value != Long.MAX_VALUE && (long) (float) value == value;
            case DOUBLE -> value != Long.MAX_VALUE && (long) (double) value == value;
        };
        if (!exact) {
            throw inexact(Long.toString(value), ElementType.LONG);
        }
        return to.isFloating() ? ofReal((double) value, true) : value;
    }

    private long ofReal(double value, boolean mayRound) {
        if (to == ElementType.DOUBLE) {
            return Double.doubleToRawLongBits(value);
        }
        if (to == ElementType.FLOAT
                && ((float) value == value || Double.isNaN(value) || (mayRound && Float.isFinite((float) value)))) {
            return Float.floatToRawIntBits((float) value);
        }
        if (to != ElementType.FLOAT && Math.abs(value) < 0x1p63 && value == Math.rint(value)) {
            return ofWhole((long) value);
        }
        throw inexact(Double.toString(value), ElementType.DOUBLE);
    }

    private Unclear inexact(String value, ElementType better) {
        return new Unclear(
                "it holds " + value + ", which is not exactly a value of type " + to + "; read it as " + better);
    }
}
