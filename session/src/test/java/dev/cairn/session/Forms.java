package dev.cairn.session;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes an array of any element type and form from numbers, and takes one apart again. */
final class Forms {
    static final List<Class<?>> ELEMENTS = List.of(
            boolean.class, byte.class, short.class, char.class, int.class, long.class, float.class, double.class);

    private static final Map<Class<?>, Class<?>> BUFFERS = Map.of(
            ByteBuffer.class,
            byte.class,
            ShortBuffer.class,
            short.class,
            CharBuffer.class,
            char.class,
            IntBuffer.class,
            int.class,
            LongBuffer.class,
            long.class,
            FloatBuffer.class,
            float.class,
            DoubleBuffer.class,
            double.class);

    private Forms() {}

    static Class<?> elementOf(Class<?> form) {
        return form.isArray() ? elementOf(form.componentType()) : BUFFERS.getOrDefault(form, form);
    }

    /** A flat array, a nested one or a buffer of some element type. */
    static Class<?> any(int axes, Random random) {
        Class<?> element = ELEMENTS.get(random.nextInt(ELEMENTS.size()));
        int kind = random.nextInt(3);
        Class<?> form =
                Array.newInstance(element, new int[kind == 0 ? axes : 1]).getClass();
        return kind < 2
                ? form
                : BUFFERS.keySet().stream()
                        .filter(buffer -> elementOf(buffer) == element)
                        .findAny()
                        .orElse(form);
    }

    /** Narrows the numbers as a cast does; a boolean is true for an odd one. A buffer is of a random kind. */
    static Object make(Class<?> form, long[] dimensions, int[] numbers, Random random) {
        Object flat = flat(elementOf(form), numbers);
        return form.isArray()
                ? nest(form, dimensions, 0, flat, 0, numbers.length)
                : buffer(flat, numbers.length, random);
    }

    /** The elements, in order, in a flat array. */
    static Object flatten(Object array, Class<?> element) {
        if (array instanceof Object[] rows) {
            List<Object> parts =
                    Stream.of(rows).map(row -> flatten(row, element)).toList();
            int each = parts.isEmpty() ? 0 : Array.getLength(parts.get(0));
            Object flat = Array.newInstance(element, each * parts.size());
            for (int row = 0; row < parts.size(); row++) {
                System.arraycopy(parts.get(row), 0, flat, row * each, each);
            }
            return flat;
        }
        if (array instanceof Buffer buffer) {
            Object flat = Array.newInstance(element, buffer.limit());
            transfer("get", buffer, flat);
            return flat;
        }
        return array;
    }

    static Object flat(Class<?> element, int[] numbers) {
        Object flat = Array.newInstance(element, numbers.length);
        IntConsumer store = switch (element.getName()) {
            case "boolean" -> i -> ((boolean[]) flat)[i] = (numbers[i] & 1) != 0;
            case "byte" -> i -> ((byte[]) flat)[i] = (byte) numbers[i];
            case "short" -> i -> ((short[]) flat)[i] = (short) numbers[i];
            case "char" -> i -> ((char[]) flat)[i] = (char) numbers[i];
            case "int" -> i -> ((int[]) flat)[i] = numbers[i];
            case "long" -> i -> ((long[]) flat)[i] = numbers[i];
            case "float" -> i -> ((float[]) flat)[i] = numbers[i];
            default -> i -> ((double[]) flat)[i] = numbers[i];
        };
        IntStream.range(0, numbers.length).forEach(store);
        return flat;
    }

    private static Object nest(Class<?> form, long[] dimensions, int axis, Object flat, int from, int count) {
        if (form.componentType().isPrimitive()) {
            Object row = Array.newInstance(form.componentType(), count);
            System.arraycopy(flat, from, row, 0, count);
            return row;
        }
        Object[] rows = (Object[]) Array.newInstance(form.componentType(), (int) dimensions[axis]);
        int each = count / Math.max(1, rows.length);
        Arrays.setAll(rows, row -> nest(form.componentType(), dimensions, axis + 1, flat, from + row * each, each));
        return rows;
    }

    private static Buffer buffer(Object flat, int length, Random random) {
        int kind = random.nextInt(3);
        // The slice starts past the start of its memory, and ends before the end.
        int capacity = 8 * (length + 2);
        ByteBuffer bytes = (kind == 0 ? ByteBuffer.allocateDirect(capacity) : ByteBuffer.allocate(capacity))
                .slice(8, capacity - 8)
                .order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        boolean view = kind < 2;
        Buffer buffer = switch (flat.getClass().componentType().getName()) {
            case "byte" -> bytes;
            case "short" ->
                view ? bytes.asShortBuffer() : ShortBuffer.allocate(length + 1).slice(1, length);
            case "char" ->
                view ? bytes.asCharBuffer() : CharBuffer.allocate(length + 1).slice(1, length);
            case "int" ->
                view ? bytes.asIntBuffer() : IntBuffer.allocate(length + 1).slice(1, length);
            case "long" ->
                view ? bytes.asLongBuffer() : LongBuffer.allocate(length + 1).slice(1, length);
            case "float" ->
                view ? bytes.asFloatBuffer() : FloatBuffer.allocate(length + 1).slice(1, length);
            default ->
                view
                        ? bytes.asDoubleBuffer()
                        : DoubleBuffer.allocate(length + 1).slice(1, length);
        };
        transfer("put", buffer.limit(length).position(length / 2), flat);
        return buffer;
    }

    /** The buffers have their bulk methods in common by name only. */
    private static void transfer(String method, Buffer buffer, Object flat) {
        try {
            BUFFERS.keySet().stream()
                    .filter(type -> type.isInstance(buffer))
                    .findAny()
                    .orElseThrow()
                    .getMethod(method, int.class, flat.getClass())
                    .invoke(buffer, 0, flat);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
