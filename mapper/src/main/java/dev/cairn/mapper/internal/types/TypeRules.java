package dev.cairn.mapper.internal.types;

import dev.cairn.api.MappingException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a program has told its factory about types.
 *
 * @param loaders those of the classes that it has mapped, which can find its other classes
 * @param renamed the present class for each name that a class had
 */
public record TypeRules(Map<Class<?>, Converter> converters, Map<String, Class<?>> renamed, Set<ClassLoader> loaders) {
    public static final TypeRules NONE = new TypeRules(Map.of(), Map.of());

    public TypeRules {
        for (Converter first : converters.values()) {
            Converter next = first;
            for (int steps = 0; next != null; steps++, next = converters.get(next.stored())) {
                if (steps > converters.size()) {
                    throw new MappingException(
                            "The converter of " + first.type().getName()
                                    + " leads back to a type that it converts; make it give a type that Cairn can store");
                }
            }
        }
    }

    public TypeRules(Map<Class<?>, Converter> converters, Map<String, Class<?>> renamed) {
        this(converters, renamed, ConcurrentHashMap.newKeySet());
    }

    /** Notes the loader of one of the program's classes. */
    public TypeRules knowing(Class<?> type) {
        Stream.ofNullable(type.getClassLoader()).forEach(loaders::add);
        return this;
    }

    /** The program's converter for a declared type, or else Cairn's own for a random generator. */
    public @Nullable Converter converterOf(Class<?> type) {
        Converter own = converters.get(type);
        return own != null || !Generators.isGenerator(type) ? own : Generators.converter(type, this);
    }

    /** The class that a stored name now stands for; null if it is gone, or is no subclass of the declared one. */
    public @Nullable Class<?> subclass(Class<?> declared, String name) {
        Class<?> successor = renamed.get(name);
        return successor != null && declared.isAssignableFrom(successor)
                ? successor
                : Reflection.subclass(declared, name, loaders);
    }
}
