package dev.cairn.mapper.internal.table;

import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.annotations.Table;
import dev.cairn.mapper.internal.types.Generators;
import dev.cairn.mapper.internal.types.Instances;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** What Cairn needs to know of the class of a row, or of an object within one. */
final class RowClasses {
    private static final ClassValue<Boolean> IS_VALUE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            if (type.isArray() || Generators.isGenerator(type)) {
                return false;
            }
            if (Reflection.isJdk(type)) {
                // Those of List.of and the like are not public.
                return !Modifier.isPublic(type.getModifiers()) && !EnumSet.class.isAssignableFrom(type);
            }
            return type.isRecord()
                    || (Reflection.stateFields(type).stream().allMatch(field -> Modifier.isFinal(field.getModifiers()))
                            && Stream.of(type.getMethods())
                                    .anyMatch(method -> method.getName().equals("equals")
                                            && method.getDeclaringClass() != Object.class
                                            && List.of(method.getParameterTypes())
                                                    .equals(List.of(Object.class))));
        }
    };

    private static final List<Class<? extends Annotation>> ONLY_FOR_PIECES =
            List.of(Id.class, Decomposition.class, PerPiece.class, Table.class, Axes.class);

    private RowClasses() {}

    /** Whether a copy is as good as the object itself: it cannot change, and is compared by what it holds. */
    static boolean isValue(Class<?> type) {
        return IS_VALUE.get(type);
    }

    /** Adds the mistakes of a class that would otherwise show only in a load, or never. */
    static void check(Class<?> type, Place place) {
        Mistakes mistakes = place.survey().mistakes;
        if (type.isRecord()) {
            Reflection.open(Reflection.canonicalConstructor(type), mistakes);
        } else if (!Modifier.isAbstract(type.getModifiers())) {
            mistakes.check(() -> Instances.maker(type, true));
        }
        for (Field field : Reflection.stateFields(type)) {
            ONLY_FOR_PIECES.stream()
                    .filter(field::isAnnotationPresent)
                    .forEach(role -> mistakes.add(Reflection.nameOf(field) + " is in a row, where @"
                            + role.getSimpleName() + " has no meaning; remove it"));
        }
        Reflection.hierarchy(type).stream()
                .filter(owner -> !Reflection.isJdk(owner))
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()))
                .filter(method -> method.isAnnotationPresent(PreCommit.class)
                        || (place.depth() > 0 && method.isAnnotationPresent(PostLoad.class)))
                .forEach(method -> mistakes.add(
                        Reflection.nameOf(method) + "() would never run: a row has only @PostLoad, and an object within"
                                + " one has no lifecycle; call it from the object that holds the table"));
    }
}
