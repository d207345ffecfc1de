package dev.cairn.mapper.internal.types;

import dev.cairn.api.CallbackException;
import java.lang.invoke.MethodType;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Turns the values of a type that Cairn cannot store into those of one that it can, and back. */
public record Converter(Class<?> type, Class<?> stored, UnaryOperator<Object> storer, UnaryOperator<Object> restorer) {
    /** Takes the functions of a program. */
    @SuppressWarnings("unchecked") // The fields that it serves are declared with these types.
    public static <T, S> Converter of(Class<T> type, Class<S> stored, Function<T, S> store, Function<S, T> restore) {
        return new Converter(
                type,
                MethodType.methodType(stored).wrap().returnType(),
                guarded(type, "storing", value -> store.apply((T) value)),
                guarded(type, "restoring", value -> restore.apply((S) value)));
    }

    private static UnaryOperator<Object> guarded(Class<?> type, String work, UnaryOperator<Object> function) {
        return value -> {
            try {
                return Objects.requireNonNull(function.apply(value), "it returned null");
            } catch (RuntimeException e) {
                throw new CallbackException(
                        "The converter of " + type.getName() + " failed in " + work + " a value, with " + e, e);
            }
        };
    }
}
