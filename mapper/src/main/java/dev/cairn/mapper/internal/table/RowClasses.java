package dev.cairn.mapper.internal.table;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.OnLoad;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.annotations.Table;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Generators;
import dev.cairn.mapper.internal.types.Instances;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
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
                return Containers.isImmutable(type);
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

    private static boolean hasOtherOptions(Field field) {
        Attribute value = field.getAnnotation(Attribute.class);
        FieldArray array = field.getAnnotation(FieldArray.class);
        return (value != null && value.onLoad() != OnLoad.RESTORE)
                || (array != null
                        && (array.complex()
                                || array.sparse()
                                || array.loadGhosts()
                                || array.ragged()
                                || array.componentsFirst()
                                || array.components() != 0
                                || array.componentShape().length > 0
                                || !(array.on() + array.compression()).isEmpty()));
    }

    /** Adds the mistakes of a class that would otherwise show only in a load, or never. */
    static void check(Class<?> type, Place place) {
        Mistakes mistakes = place.survey().mistakes;
        if (type.isRecord()) {
            Reflection.open(Reflection.canonicalConstructor(type), mistakes);
        } else if (!Modifier.isAbstract(type.getModifiers())) {
            mistakes.check(() -> Instances.maker(type, true));
            Reflection.fields(type)
                    .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.FINAL | Modifier.TRANSIENT))
                            == (Modifier.FINAL | Modifier.TRANSIENT))
                    .filter(field -> Stream.of(type.getDeclaredConstructors())
                            .noneMatch(constructor -> constructor.getParameterCount() == 0))
                    .forEach(field -> mistakes.add(Reflection.nameOf(field)
                            + " is final and transient, so a loaded row would never get its value; give "
                            + Reflection.nameOf(type)
                            + " a constructor without parameters, or remove final and set it in a @PostLoad method"));
        }
        for (Field field : Reflection.stateFields(type)) {
            ONLY_FOR_PIECES.stream()
                    .filter(field::isAnnotationPresent)
                    .forEach(role -> mistakes.add(Reflection.nameOf(field) + " is in a row, where @"
                            + role.getSimpleName() + " has no meaning; remove it"));
            if (hasOtherOptions(field)) {
                mistakes.add(
                        Reflection.nameOf(field)
                                + " is in a row, where only the options name, formerly and units have a meaning; remove the others");
            }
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
