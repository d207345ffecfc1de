package dev.cairn.mapper.internal.table;

import dev.cairn.mapper.internal.types.Loop;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the values of one field from the columns in a {@link Window}. */
abstract class Builder {
    private final Class<?> carrier;
    private @Nullable Object values;

    /** {@code carrier} is a primitive type, or {@code Object}. */
    Builder(Class<?> carrier) {
        this.carrier = carrier;
    }

    /**
     * The values at some positions of the window, in an array. One of primitives is reused by the next call.
     *
     * @param positions in ascending order; at most {@link TableSpec#BATCH} count
     */
    final Object build(int[] positions, int count) {
        // A new array is young, which makes storing references in it cheap.
        if (values == null || !carrier.isPrimitive() || Array.getLength(values) < count) {
            values = Array.newInstance(carrier, count);
        }
        fill(positions, count, values);
        return values;
    }

    abstract void fill(int[] positions, int count, Object into);

    /** Makes each value by itself. */
    static Builder each(IntFunction<@Nullable Object> value) {
        return new Builder(Object.class) {
            @Override
            void fill(int[] positions, int count, Object into) {
                for (int i = 0; i < count; i++) {
                    ((@Nullable Object[]) into)[i] = value.apply(positions[i]);
                }
            }
        };
    }

    static Builder numbers(Window.Buffer column) {
        return new Builder(column.traits.type().primitive()) {
            @Override
            void fill(int[] positions, int count, Object into) {
                int run = count > 0 && positions[count - 1] - positions[0] == count - 1 ? count : 1;
                for (int i = 0; i < count; i += run) {
                    System.arraycopy(column.cells, positions[i], into, i, run);
                }
            }
        };
    }

    /** Zero or null, for a component of a record that is not stored. */
    static Builder none(Class<?> carrier) {
        return new Builder(carrier) {
            @Override
            void fill(int[] positions, int count, Object into) {}
        };
    }

    /** Passes this builder's values through a loop. */
    final Builder then(Loop loop) {
        Builder first = this;
        return new Builder(Object.class) {
            @Override
            void fill(int[] positions, int count, Object into) {
                loop.run(first.build(positions, count), into, count);
            }
        };
    }

    /** Makes each value with the builder whose number {@code choice} gives for its position, or null for -1. */
    static Builder oneOf(List<Builder> builders, IntUnaryOperator choice) {
        return new Builder(Object.class) {
            private int[] chosen = {};
            private int[] choices = {};

            @Override
            void fill(int[] positions, int count, Object into) {
                if (chosen.length < count) {
                    chosen = new int[count];
                    choices = new int[count];
                }
                @Nullable Object[] values = (Object[]) into;
                for (int i = 0; i < count; i++) {
                    choices[i] = choice.applyAsInt(positions[i]);
                    values[i] = null;
                }
                for (int builder = 0; builder < builders.size(); builder++) {
                    int found = 0;
                    for (int i = 0; i < count; i++) {
                        if (choices[i] == builder) {
                            chosen[found++] = positions[i];
                        }
                    }
                    Object[] built = (Object[]) builders.get(builder).build(chosen, found);
                    for (int i = 0, next = 0; next < found; i++) {
                        if (choices[i] == builder) {
                            values[i] = built[next++];
                        }
                    }
                }
            }
        };
    }
}
