package dev.cairn.mapper.internal.table;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Loop;
import dev.cairn.mapper.internal.types.Loops;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plain objects and records, of a declared class and its subclasses. Each of their fields is a column. */
final class ObjectColumn extends Column {
    private static final String BY_KEY =
            "; make the field transient, and store a key by which a @PostLoad method finds the object again";

    /** A column that the fields of one name and type share, in whichever subclasses have one. */
    private final class Slot implements Source {
        final RowField first;
        final List<Field> fields = new ArrayList<>();
        final Place inner;

        @Nullable
        Column column;

        private @Nullable Loop getter;

        Slot(Class<?> holder, RowField first, String id) {
            this.first = first;
            inner = place.field(List.of(formOf(declared.raw()), formOf(holder)), first, id, this);
        }

        void add(Field field) {
            if (!fields.contains(field)) {
                fields.add(field);
                getter = null;
            }
        }

        Loop getter() {
            if (getter == null) {
                getter = Loops.get(fields, first.carrier());
            }
            return getter;
        }

        @Override
        public void fetch(long from, int count, @Nullable Object[] into) {
            place.source().fetch(from, count, into);
            getter().run(into, into, count);
        }
    }

    private final Declared declared;
    private final Map<String, Slot> slots = new LinkedHashMap<>();
    private final Map<Class<?>, List<Slot>> variants = new HashMap<>();
    private final Set<Class<?>> seen = new HashSet<>();
    private boolean hasIdentity;

    ObjectColumn(Declared declared, Place place) {
        super(place);
        this.declared = declared;
        place.survey().declaredClasses.add(declared.raw());
        String problem = problemOf(declared.raw());
        if (problem != null) {
            place.survey().mistakes.add(place.label() + problem);
        } else if (!declared.raw().isInterface()) {
            variant(declared.raw());
        }
    }

    /** A generic class may hold itself with other arguments, as in a pair of pairs. */
    private Declared formOf(Class<?> type) {
        return new Declared(type, type.getTypeParameters().length == 0 ? List.of() : declared.arguments());
    }

    private @Nullable String problemOf(Class<?> type) {
        String is = " is a " + type.getTypeName();
        if (place.above().contains(formOf(type))) {
            return " refers to another " + Reflection.nameOf(type)
                    + ", and a link between rows or a cycle cannot be stored" + BY_KEY;
        }
        if (place.depth() > 0 && type.isAnnotationPresent(Checkpointed.class)) {
            return is + ", which is @Checkpointed and so is stored by itself" + BY_KEY;
        }
        Class<?> base = type;
        while (base != null && !Reflection.isJdk(base)) {
            base = base.getSuperclass();
        }
        boolean closed =
                base == type || (base != null && base != Object.class && base != Record.class && base != Number.class);
        return closed || type.isHidden()
                ? is
                        + ", which cannot be stored; give its declared type a converter() on the builder, or make this field, or one that leads to it, transient"
                : null;
    }

    private List<Slot> variant(Class<?> type) {
        List<Slot> own = variants.get(type);
        if (own == null) {
            own = new ArrayList<>();
            variants.put(type, own);
            for (RowField field : RowField.of(type)) {
                addField(type, field, own);
            }
            RowClasses.check(type, place);
        }
        return own;
    }

    private void addField(Class<?> type, RowField field, List<Slot> own) {
        Mistakes mistakes = place.survey().mistakes;
        Reflection.open(field.field(), mistakes);
        mistakes.check(() -> Names.segment(field.name(), "In " + Reflection.nameOf(field.field()) + ", the name"));
        if (field.name().contains(".") || field.name().equals(TableSpec.CLASS)) {
            mistakes.add(Reflection.nameOf(field.field()) + " has the name " + Names.quote(field.name())
                    + ", but no column is named \"class\" or has a dot; choose another");
        }
        Declared fieldType = declared.field(type, field.field());
        if (field.field().isSynthetic()
                && field.name().startsWith("this$")
                && Kind.of(fieldType, place.table().rules(), place.ownerType()) != Kind.OWNER) {
            throw new MappingException(
                    place.label() + " is of the inner class " + Reflection.nameOf(type) + ", which refers to the "
                            + Reflection.nameOf(fieldType.raw()) + " around it; make it a static class");
        }
        boolean hides = own.stream().anyMatch(slot -> slot.first.name().equals(field.name()));
        String id = (hides ? field.qualified(field.name()) : field.name()) + ":" + fieldType + field.units()
                + field.isFinite();
        Slot slot = slots.get(id);
        if (slot == null) {
            Slot added = new Slot(type, field, id);
            slots.put(id, added);
            if (!field.carrier().isPrimitive()) {
                mistakes.check(() -> added.column = Column.of(fieldType, added.inner));
            }
            slot = added;
        }
        slot.add(field.field());
        own.add(slot);
    }

    /** Whether a path may name a column of numbers or text. */
    boolean mayHave(String path) {
        String[] parts = path.split("/", 2);
        Slot slot = slots.values().stream()
                .filter(each -> each.first.name().equals(parts[0]))
                .findFirst()
                .orElse(null);
        if (slot == null) {
            return declared.raw().isInterface();
        }
        return slot.column instanceof ObjectColumn inner
                ? parts.length == 2 && inner.mayHave(parts[1])
                : parts.length == 1 && !(slot.column instanceof ItemsColumn);
    }

    /** An integer field that may well rise from row to row; null if there is none. */
    @Nullable
    Field serial() {
        return slots.values().stream()
                .map(slot -> slot.first)
                .filter(field -> field.carrier() == long.class || field.carrier() == int.class)
                .max(Comparator.comparing(
                        field -> field.name().equals(place.table().key())
                                ? 2
                                : field.name().equals("id") ? 1 : 0))
                .map(RowField::field)
                .orElse(null);
    }

    @Override
    void survey(@Nullable Object[] values, long from, int count) {
        Survey survey = place.survey();
        // This pass reads more of each object, so the objects come from memory faster if it goes first.
        boolean met = hasIdentity;
        if (met) {
            survey.sharing.meet(place, values, from, count);
        }
        for (int i = 0; i < count && survey.counts; i = Loops.endOfClass(values, i, count)) {
            Object value = values[i];
            if (value == null) {
                survey.tally(place).hasNull = true;
            } else if (value != Loops.ABSENT && !seen.contains(value.getClass())) {
                admit(declared.raw().cast(value).getClass(), from + i);
            }
        }
        if (hasIdentity && !met) {
            survey.sharing.meet(place, values, from, count);
        }
        for (Slot slot : slots.values()) {
            if (slot.column != null) {
                @Nullable Object[] inner = survey.scratch.objects(place.depth() + 1);
                slot.getter().run(values, inner, count);
                slot.column.survey(inner, from, count);
            }
        }
    }

    private void admit(Class<?> type, long position) {
        String problem = problemOf(type);
        if (problem != null) {
            throw new MappingException(place.label(position) + problem);
        }
        variant(type);
        place.survey().mistakes.throwIfAny();
        seen.add(type);
        place.survey().tally(place).classes.add(type.getName());
        hasIdentity |= place.isOwn() && !RowClasses.isValue(type);
    }

    @Override
    void describeValues(Datasets out, String path, Tally all) {
        Class<?> raw = declared.raw();
        List<Class<?>> classes = all.classes.isEmpty() && !Modifier.isAbstract(raw.getModifiers())
                ? List.of(raw)
                : all.classes.stream().<Class<?>>map(this::classNamed).toList();
        List<Slot> used = classes.stream()
                .flatMap(type -> variant(type).stream())
                .distinct()
                .toList();
        place.survey().mistakes.throwIfAny();
        Map<Slot, String> names = namesOf(used, classes);
        out.attribute(path, TableSpec.DECLARED, new Value.Text(raw.getName()));
        out.attribute(
                path, TableSpec.CLASSES, classes.stream().map(Class::getName).toList());
        out.attribute(
                path,
                TableSpec.FIELDS,
                classes.stream()
                        .map(type -> variant(type).stream().map(names::get).collect(Collectors.joining("/")))
                        .toList());
        if (classes.size() > 1) {
            out.addClasses(path, place, value -> classes.indexOf(value.getClass()));
        }
        NumberFields together = NumberFields.of(place, classes, out);
        for (Slot slot : used) {
            String inner = path + "/" + names.get(slot);
            if (slot.column != null) {
                slot.column.describe(out, inner);
            } else {
                ElementType type = Objects.requireNonNull(ElementType.of(slot.first.carrier()));
                Datasets.Packer alone = Datasets.numbers(type, place, place.source(), slot.getter());
                out.add(inner, type, 0, 0, slot.inner, together == null ? alone : together.packer(slot.fields, alone));
            }
        }
    }

    private Class<?> classNamed(String name) {
        Class<?> type = seen.stream()
                .filter(each -> each.getName().equals(name))
                .findAny()
                .orElse(null);
        type = type != null
                ? type
                : Reflection.subclass(
                        declared.raw(), name, place.table().rules().loaders());
        if (type == null) {
            throw new MappingException(place.label() + " is a " + name
                    + " on another rank, and this one lacks that class; give all ranks the same class path");
        }
        return type;
    }

    /** Columns that would have one name each get that of a class too: the same on all ranks, whichever they met first. */
    private Map<Slot, String> namesOf(List<Slot> used, List<Class<?>> classes) {
        Map<Slot, String> names = new HashMap<>();
        for (Class<?> type : classes) {
            List<RowField> fields = RowField.of(type);
            for (int i = 0; i < fields.size(); i++) {
                RowField field = fields.get(i);
                boolean alone = used.stream()
                                .filter(slot -> slot.first.name().equals(field.name()))
                                .count()
                        == 1;
                names.putIfAbsent(variant(type).get(i), alone ? field.name() : field.qualified(field.name()));
            }
        }
        return names;
    }
}
