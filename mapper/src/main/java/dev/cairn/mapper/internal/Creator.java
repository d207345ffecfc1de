package dev.cairn.mapper.internal;

import dev.cairn.annotations.Id;
import dev.cairn.api.MappingException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Names;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The constructor with which Cairn creates the objects of a class.
 *
 * @param parameters the field that each parameter stands for
 * @param guessed a parameter is taken for the id by its type alone
 */
record Creator(ClassMapping mapping, Constructor<?> constructor, List<Field> parameters, boolean guessed) {
    static Creator of(ClassMapping mapping) {
        Class<?> type = mapping.type();
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new MappingException(
                    "Cairn cannot create " + Reflection.nameOf(type) + ", which is abstract; load a concrete subclass");
        }
        Creator creator = type.isRecord()
                ? new Creator(mapping, Reflection.canonicalConstructor(type), Reflection.componentFields(type), false)
                : Stream.of(type.getDeclaredConstructors())
                        .filter(constructor -> !constructor.isSynthetic())
                        .flatMap(constructor -> candidate(mapping, constructor))
                        .min(Comparator.comparing(Creator::guessed)
                                .thenComparingInt(each -> -each.parameters().size())
                                .thenComparing(each -> each.constructor().toString()))
                        .orElseThrow(() -> noConstructor(type));
        Mistakes mistakes = new Mistakes();
        Reflection.open(creator.constructor, mistakes);
        mistakes.throwIfAny();
        return creator;
    }

    private static MappingException noConstructor(Class<?> type) {
        boolean inner = type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
        return new MappingException("Cairn cannot create " + Reflection.nameOf(type) + "; "
                + (inner ? "make it a static class, and " : "")
                + "give it a constructor without parameters, or with only @Id and @Decomposition members"
                + " (compile with -parameters to tell two of one type apart)");
    }

    private static Stream<Creator> candidate(ClassMapping mapping, Constructor<?> constructor) {
        List<Field> known = Stream.concat(Stream.ofNullable(mapping.id()), mapping.regions().stream())
                .map(Member::field)
                .toList();
        List<Field> fields = new ArrayList<>();
        boolean guessed = false;
        for (Parameter parameter : constructor.getParameters()) {
            List<Field> ofType = known.stream()
                    .filter(field -> field.getType() == parameter.getType())
                    .toList();
            List<Field> named = ofType.stream()
                    .filter(field -> field.getName().equals(parameter.getName()))
                    .toList();
            List<Field> matches = named.isEmpty() ? ofType : named;
            if (matches.size() != 1 || fields.contains(matches.get(0))) {
                return Stream.empty();
            }
            guessed |= named.isEmpty() && matches.get(0).isAnnotationPresent(Id.class);
            fields.add(matches.get(0));
        }
        return Stream.of(new Creator(mapping, constructor, fields, guessed));
    }

    /** Calls the constructor. A parameter with no value gets null or zero. */
    Object construct(Map<Field, @Nullable Object> values) {
        Object state = Reflection.construct(
                constructor,
                parameters.stream()
                        .map(field -> values.containsKey(field) ? values.get(field) : Reflection.zero(field.getType()))
                        .toArray());
        Member id = mapping.id();
        if (guessed && id != null && !Objects.equals(id.get(state), values.get(id.field()))) {
            // The parameter was something else of the same type, such as a size.
            throw noConstructor(mapping.type());
        }
        return state;
    }

    /** The id that a group's path ends in. */
    Object id(Member id, String group) {
        String text = group.substring(mapping.path().length() + 1);
        if (id.type() == String.class) {
            return text;
        }
        try {
            Object number = id.type() == int.class ? (Object) Integer.valueOf(text) : (Object) Long.valueOf(text);
            if (!number.toString().equals(text)) {
                throw new NumberFormatException(text + " would be stored as " + number);
            }
            return number;
        } catch (NumberFormatException e) {
            throw new SchemaException(
                    id.label(group) + " is stored as " + Names.quote(text) + ", which is no " + id.type()
                            + "; declare it as it was stored",
                    e);
        }
    }
}
