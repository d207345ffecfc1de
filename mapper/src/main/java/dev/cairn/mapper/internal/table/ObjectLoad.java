package dev.cairn.mapper.internal.table;

import dev.cairn.api.Slip;
import dev.cairn.api.internal.Names;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Loop;
import dev.cairn.mapper.internal.types.Loops;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches the stored classes of a column of objects, and their fields, with those of today. */
record ObjectLoad(FieldLoad load, Declared declared) {
    Builder builder() {
        StoredColumns stored = load.stored();
        String path = load.path();
        List<String> classes = stored.texts(path, TableSpec.CLASSES);
        List<String> fields = stored.texts(path, TableSpec.FIELDS);
        List<String> wasDeclared = stored.texts(path, TableSpec.DECLARED);
        if (classes == null || fields == null || wasDeclared == null) {
            if (!stored.isImported() || stored.column(path, load.label()) != null) {
                throw load.mismatch(declared);
            }
            return variant(concrete(declared.raw(), declared.raw().getName()), stored.namesBelow(path));
        }
        List<Builder> variants = new ArrayList<>();
        for (int code = 0; code < classes.size(); code++) {
            Class<?> type = stored.spec.rules().subclass(declared.raw(), classes.get(code));
            // Objects that were of just the declared class still are, whatever it is now called.
            type = type == null && wasDeclared.contains(classes.get(code)) ? declared.raw() : type;
            Stream<String> names = Stream.of(fields.get(code).split("/", -1)).filter(name -> !name.isEmpty());
            // An edit may have added a column.
            List<String> added = stored.isImported() && classes.size() == 1 ? stored.namesBelow(path) : List.of();
            variants.add(variant(
                    concrete(type, classes.get(code)),
                    Stream.concat(names, added.stream()).distinct().toList()));
        }
        IntUnaryOperator code = load.classNumbers(classes);
        return variants.isEmpty()
                ? Builder.none(Object.class)
                : variants.size() == 1 ? variants.get(0) : Builder.oneOf(variants, code);
    }

    private Class<?> concrete(@Nullable Class<?> type, String name) {
        if (type == null || Modifier.isAbstract(type.getModifiers()) || Reflection.isJdk(type)) {
            throw load.refuse("has objects of " + Names.quote(name) + ", which is gone, or is no concrete subclass of "
                    + declared.raw().getName() + "; if it was renamed, say renamedClass(" + Names.quote(name)
                    + ", NewName.class) on the builder");
        }
        return type;
    }

    private Builder variant(Class<?> type, List<String> columns) {
        StoredColumns stored = load.stored();
        List<RowField> fields = RowField.of(type);
        Set<String> left = new LinkedHashSet<>(columns);
        Map<Field, Builder> builders = new LinkedHashMap<>();
        for (RowField field : fields) {
            Builder builder = builderOf(type, field, fields, left);
            if (builder != null || type.isRecord()) {
                builders.put(field.field(), builder == null ? Builder.none(field.carrier()) : builder);
            }
        }
        for (String name : left) {
            String path = load.path() + "/" + name;
            String problem = stored.subject(path, Reflection.nameOf(type) + "." + name)
                    + " is stored, but is no longer a field, and was left out";
            if (stored.isImported()) {
                stored.notes.add(problem + ".");
            } else if (stored.columnsAt(path).findAny().isPresent()) {
                stored.slip(
                        Slip.DROPPED_STATE,
                        path,
                        problem,
                        "Add the field again, or name it in @Attribute(formerly) if it was renamed");
            }
        }
        boolean initialised = builders.size() < fields.size()
                || Reflection.fields(type)
                        .anyMatch(field ->
                                Modifier.isTransient(field.getModifiers()) && !Modifier.isStatic(field.getModifiers()));
        return objectsOf(
                type,
                type.isRecord()
                        ? Loops.construct(type)
                        : Loops.allocate(type, List.copyOf(builders.keySet()), initialised),
                List.copyOf(builders.values()));
    }

    /** Null for a new field. */
    private @Nullable Builder builderOf(Class<?> type, RowField field, List<RowField> all, Set<String> left) {
        StoredColumns stored = load.stored();
        String label = Reflection.nameOf(field.field());
        boolean alone =
                all.stream().filter(other -> other.name().equals(field.name())).count() == 1;
        String column = field.names().stream()
                .flatMap(name -> left.contains(field.qualified(name))
                        ? Stream.of(field.qualified(name))
                        : left.stream().filter(each -> each.equals(name) || (alone && each.startsWith(name + "."))))
                .findFirst()
                .orElse(null);
        Declared fieldType = declared.field(type, field.field());
        String path = load.path() + "/" + (column == null ? field.name() : column);
        if (column == null && Kind.of(fieldType, stored.spec.rules(), stored.ownerType) != Kind.OWNER) {
            if (!Reflection.isNullable(field.field())) {
                throw stored.refuse(
                        path,
                        label,
                        stored.isImported()
                                ? "is not in the file; mark a new field @Nullable, or say where it is with ImportOptions.map"
                                : "is not in the checkpoint; mark a new field @Nullable, or give its old name as @Attribute(formerly)");
            }
            stored.notes.add(stored.subject(path, label) + " is not in the checkpoint, and was left at its default.");
            return null;
        }
        left.remove(column);
        if (column != null && !(column + ".").startsWith(field.name() + ".")) {
            stored.notes.add(stored.subject(load.path() + "/" + field.name(), label)
                    + " was loaded from its former name " + Names.quote(column) + ".");
        }
        return new FieldLoad(
                        stored,
                        load.window(),
                        path,
                        label,
                        load.finite() || field.isFinite(),
                        field.units().isEmpty() ? load.units() : field.units())
                .builder(fieldType);
    }

    private static Builder objectsOf(Class<?> type, Loop create, List<Builder> fields) {
        Object[] values = new Object[fields.size()];
        return new Builder(Object.class) {
            @Override
            void fill(int[] positions, int count, Object into) {
                for (int i = 0; i < values.length; i++) {
                    values[i] = fields.get(i).build(positions, count);
                }
                try {
                    create.run(values, into, count);
                } catch (RuntimeException | ExceptionInInitializerError e) {
                    throw Reflection.failure("The constructor of " + Reflection.nameOf(type), e);
                }
            }
        };
    }
}
