package dev.cairn.storage.internal.imports;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.foreign.ForeignArray;
import dev.cairn.storage.internal.foreign.ForeignFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the attributes of netCDF and CF say that the stored numbers of a dataset mean. The rules are those of netCDF4-python. */
final class Conventions {
    static final Set<String> ATTRIBUTES = Set.of(
            "scale_factor",
            "add_offset",
            "_FillValue",
            "missing_value",
            "_Unsigned",
            "valid_range",
            "valid_min",
            "valid_max");

    private static final double DEFAULT_REAL_FILL = 9.969209968386869e36;

    /** Sentences on attributes that are not applied. */
    final List<String> notes = new ArrayList<>();

    private final String path;
    private final ElementType stored;
    private final boolean isReal;

    /** Keeps the bits of a number that is stored as signed, and is not. */
    private long unsignedBits = -1;

    private boolean isUnsigned;
    private boolean isWide;
    private boolean isPacked;
    private boolean unpacksAsFloat;
    private double scale = 1;
    private double offset;
    private double least = Double.NEGATIVE_INFINITY;
    private double most = Double.POSITIVE_INFINITY;

    /** The integers, or the bits of the doubles, that mark a missing cell. */
    private long[] marks = {};

    private boolean statesMarks;

    private Conventions(String path, ElementType stored) {
        this.path = path;
        this.stored = stored;
        isReal = stored.isFloating();
    }

    /** The numbers are what they seem. */
    static Conventions none(String path, ElementType stored) {
        return new Conventions(path, stored);
    }

    /** Throws {@link Unclear} if an attribute leaves the values unknown. */
    static Conventions of(ForeignFile file, String path, boolean isNetcdf) {
        ForeignArray array = file.array(path);
        Conventions conventions = new Conventions(path, array.type());
        if (array.folded() == 0 && array.type() != ElementType.BOOLEAN) {
            Map<String, Value> attributes = new HashMap<>(file.attributes(path));
            file.unreadableAttributes(path).keySet().forEach(name -> attributes.put(name, new Value.Null()));
            conventions.readSign(attributes, array);
            conventions.readPacking(attributes);
            conventions.readMarks(attributes, array, isNetcdf || attributes.containsKey("_Netcdf4Coordinates"));
            conventions.readRange(attributes);
        }
        return conventions;
    }

    private void readSign(Map<String, Value> attributes, ForeignArray array) {
        isUnsigned =
                !isReal && !array.isUnsigned() && "true".equalsIgnoreCase(Variables.text(attributes.get("_Unsigned")));
        isWide = array.width() == Long.BYTES;
        unsignedBits = isUnsigned ? -1L >>> (Long.SIZE - Byte.SIZE * array.width()) : -1;
    }

    private void readPacking(Map<String, Value> attributes) {
        unpacksAsFloat = (isUnsigned ? stored.bytes() <= Short.BYTES : stored.fitsIn(ElementType.FLOAT));
        scale = factor(attributes, "scale_factor", 1);
        offset = factor(attributes, "add_offset", 0);
        isPacked = scale != 1 || offset != 0;
    }

    private double factor(Map<String, Value> attributes, String name, double otherwise) {
        if (!attributes.containsKey(name)) {
            return otherwise;
        }
        List<Value.Scalar> numbers = numbers(attributes.get(name));
        if (numbers.size() != 1 || !Double.isFinite(real(numbers.get(0)))) {
            throw new Unclear("its " + name
                    + " is not one finite number, so its values are unknown; store the attribute as a double");
        }
        unpacksAsFloat &= numbers.get(0).type() == ElementType.FLOAT;
        return real(numbers.get(0));
    }

    private void readMarks(Map<String, Value> attributes, ForeignArray array, boolean isNetcdf) {
        for (String name : List.of("_FillValue", "missing_value")) {
            statedNumbers(attributes, name).forEach(this::addMark);
        }
        statesMarks = marks.length > 0;
        if (attributes.containsKey("_FillValue") || isUnsigned) {
            return;
        }
        long half = 1L << (Byte.SIZE * array.width() - 1);
        long fill = array.isUnsigned() ? 2 * half - 1 : (array.width() == Long.BYTES ? 2 : 1) - half;
        if (isReal) {
            addMark(new Value.Scalar(ElementType.DOUBLE, Double.doubleToLongBits(DEFAULT_REAL_FILL)));
        } else if (array.isFilledWith(fill) || (isNetcdf && array.width() > 1)) {
            // In a file of another program, 65535 may well be a saturated pixel.
            addMark(new Value.Scalar(ElementType.LONG, fill));
        }
    }

    private void addMark(Value.Scalar mark) {
        if (isReal || !mark.type().isFloating() || real(mark) == Math.rint(real(mark))) {
            long whole = mark.type().isFloating() ? (long) real(mark) : mark.bits();
            marks = Arrays.copyOf(marks, marks.length + 1);
            marks[marks.length - 1] = isReal ? Double.doubleToLongBits(bound(mark) + 0.0) : unsigned(whole);
        }
    }

    private void readRange(Map<String, Value> attributes) {
        List<Value.Scalar> range = statedNumbers(attributes, "valid_range");
        List<Value.Scalar> low = range.size() == 2 ? range.subList(0, 1) : statedNumbers(attributes, "valid_min");
        List<Value.Scalar> high = range.size() == 2 ? range.subList(1, 2) : statedNumbers(attributes, "valid_max");
        if (isPacked
                && !isReal
                && Stream.concat(low.stream(), high.stream())
                        .anyMatch(each -> each.type().isFloating())) {
            notes.add(
                    "The valid range of " + path
                            + " is given in floats beside packed integers, so it is not clear which numbers it bounds, and it was not applied.");
            return;
        }
        least = low.isEmpty() ? least : bound(low.get(0));
        most = high.isEmpty() ? most : bound(high.get(0));
        statesMarks |= !low.isEmpty() || !high.isEmpty();
    }

    /** Some programs write such a number as text. */
    private List<Value.Scalar> statedNumbers(Map<String, Value> attributes, String name) {
        Value value = attributes.get(name);
        List<Value.Scalar> numbers = numbers(value);
        if (value == null || !numbers.isEmpty()) {
            return numbers;
        }
        try {
            return List.of(new Value.Scalar(
                    ElementType.DOUBLE, Double.doubleToLongBits(Double.parseDouble(Variables.text(value)))));
        } catch (NumberFormatException e) {
            notes.add("The " + name + " of " + path + " is no number that Cairn can read, and was not applied.");
            return List.of();
        }
    }

    private static List<Value.Scalar> numbers(@Nullable Value value) {
        return (value instanceof Value.Numbers list ? list.items().stream() : Stream.ofNullable(value))
                .filter(Value.Scalar.class::isInstance)
                .map(Value.Scalar.class::cast)
                .toList();
    }

    private static double real(Value.Scalar number) {
        return Double.longBitsToDouble(number.type().widen(number.bits(), ElementType.DOUBLE));
    }

    /** A stated number as it would be stored. */
    private double bound(Value.Scalar number) {
        if (isReal) {
            return stored == ElementType.FLOAT ? (float) real(number) : real(number);
        }
        return number.type().isFloating() ? real(number) : (double) unsigned(number.bits());
    }

    private long unsigned(long value) {
        return value < 0 && value >= ~(unsignedBits >>> 1) ? value & unsignedBits : value;
    }

    /** Whether cells that are not missing have other values than are stored. */
    boolean changesNumbers() {
        return isPacked || isUnsigned;
    }

    boolean isPacked() {
        return isPacked;
    }

    boolean mayLackCells() {
        return marks.length > 0 || statesMarks;
    }

    /** Whether the values are integers. */
    boolean isWhole() {
        return !isReal && !isPacked;
    }

    /** The type that holds the values which are not missing. */
    ElementType type() {
        if (isPacked) {
            return unpacksAsFloat ? ElementType.FLOAT : ElementType.DOUBLE;
        }
        return !isUnsigned
                ? stored
                : stored == ElementType.BYTE
                        ? ElementType.SHORT
                        : stored == ElementType.SHORT ? ElementType.INT : ElementType.LONG;
    }

    /** The type that holds NaN too, unless longs would be rounded only for the sake of the default fill. */
    ElementType typeWithNaN() {
        return isWhole() && (statesMarks || (mayLackCells() && !isWide)) ? ElementType.DOUBLE : type();
    }

    boolean isMissing(long bits) {
        double number = number(bits);
        long key = isReal ? Double.doubleToLongBits(number + 0.0) : bits & unsignedBits;
        for (long mark : marks) {
            if (mark == key) {
                return true;
            }
        }
        return number < least || number > most;
    }

    /** The value of a cell, if it {@link #isWhole}. */
    long whole(long bits) {
        if (isUnsigned && (bits & unsignedBits) < 0) {
            throw new Unclear("it holds the uint64 " + Long.toUnsignedString(bits)
                    + ", which is too large for a long; store it as int64 or float64");
        }
        return bits & unsignedBits;
    }

    double value(long bits) {
        double number = number(bits);
        if (!isPacked) {
            return number;
        }
        return unpacksAsFloat ? (float) number * (float) scale + (float) offset : number * scale + offset;
    }

    private double number(long bits) {
        if (isReal) {
            return stored == ElementType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        }
        return (double) (bits & unsignedBits) + (isUnsigned && (bits & unsignedBits) < 0 ? 0x1p64 : 0);
    }
}
