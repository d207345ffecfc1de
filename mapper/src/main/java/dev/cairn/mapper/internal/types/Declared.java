package dev.cairn.mapper.internal.types;

import dev.cairn.api.internal.ElementType;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A declared type with its type variables resolved, as far as the declarations tell. An array has its component as its argument. */
public record Declared(Class<?> raw, List<Declared> arguments) {
    public static Declared of(Type type) {
        return of(type, Map.of());
    }

    private static Declared of(Type type, Map<Type, Declared> variables) {
        if (type instanceof ParameterizedType generic) {
            return new Declared(
                    (Class<?>) generic.getRawType(),
                    Stream.of(generic.getActualTypeArguments())
                            .map(each -> of(each, variables))
                            .toList());
        }
        if (type instanceof GenericArrayType array) {
            return of(array.getGenericComponentType(), variables).array();
        }
        if (type instanceof WildcardType wildcard) {
            return of(wildcard.getUpperBounds()[0], variables);
        }
        if (type instanceof TypeVariable<?> variable) {
            // A bound may mention its own variable.
            Type bound = variable.getBounds()[0];
            Declared known = variables.get(variable);
            return known != null
                    ? known
                    : of(bound instanceof ParameterizedType generic ? generic.getRawType() : bound, variables);
        }
        Class<?> plain = (Class<?>) type;
        return plain.isArray() ? of(plain.getComponentType()).array() : new Declared(plain, List.of());
    }

    private Declared array() {
        return new Declared(raw.arrayType(), List.of(this));
    }

    /** The type of a field in an object of the class {@code actual}, where this type is declared. */
    public Declared field(Class<?> actual, Field field) {
        Map<Type, Declared> variables = new HashMap<>();
        bind(variables);
        for (Class<?> each = actual; each != null && each != field.getDeclaringClass(); each = each.getSuperclass()) {
            if (each.getGenericSuperclass() instanceof ParameterizedType parent
                    && (parent.getRawType() != raw || arguments.isEmpty())) {
                of(parent, variables).bind(variables);
            }
        }
        return of(field.getGenericType(), variables);
    }

    private void bind(Map<Type, Declared> variables) {
        for (int i = 0; i < Math.min(arguments.size(), raw.getTypeParameters().length); i++) {
            variables.put(raw.getTypeParameters()[i], arguments.get(i));
        }
    }

    /** The primitive that this type is or boxes, if any. */
    public @Nullable ElementType number() {
        Class<?> unboxed = MethodType.methodType(raw).unwrap().returnType();
        return unboxed.isPrimitive() ? ElementType.of(unboxed) : null;
    }

    @Override
    public String toString() {
        if (raw.isArray()) {
            return arguments.get(0) + "[]";
        }
        return raw.getName()
                + (arguments.isEmpty()
                        ? ""
                        : arguments.stream().map(Declared::toString).collect(Collectors.joining(", ", "<", ">")));
    }
}
