package dev.cairn.mapper.internal;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.OnLoad;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.Table;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.RegionKind;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import dev.cairn.mapper.internal.types.TypeRules;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the annotations of one class, and finds all of their mistakes. */
final class ClassAnalysis {
    /** A mapped field has exactly one of these. */
    static final List<Class<? extends Annotation>> ROLES =
            List.of(Id.class, Decomposition.class, FieldArray.class, Table.class, Attribute.class, PerPiece.class);

    private final Class<?> type;
    private final TypeRules rules;
    private final Mistakes mistakes;
    private final String path;
    private final List<Field> fields;
    private final String classGroup;

    ClassAnalysis(Class<?> type, TypeRules rules, Mistakes mistakes) {
        Checkpointed checkpointed = type.getAnnotation(Checkpointed.class);
        if (checkpointed == null) {
            throw new MappingException(
                    type.getTypeName() + " has no @Checkpointed; add it, with the name of its group");
        }
        this.type = type;
        this.rules = rules;
        this.mistakes = mistakes;
        mistakes.check(() -> Names.segment(checkpointed.value(), "In " + Reflection.nameOf(type) + ", the group name"));
        if (type.isInterface() || type.isEnum()) {
            mistakes.add(Reflection.nameOf(type) + " cannot be @Checkpointed; use a class or a record");
        }
        path = "/" + checkpointed.value();
        fields = Reflection.fields(type).filter(ClassAnalysis::isMapped).toList();
        classGroup = with(Id.class).findAny().isPresent() ? path + ClassMapping.ANY_ID : path;
    }

    /** Tells the paths of the groups of the class, which may be an abstract one that leaves its members to its subclasses. */
    Predicate<String> groups() {
        return group -> ClassMapping.holds(path, !classGroup.equals(path), group);
    }

    static ClassMapping map(Class<?> type, TypeRules rules) {
        Mistakes mistakes = new Mistakes();
        ClassMapping mapping = new ClassAnalysis(type, rules, mistakes).analyse();
        mistakes.throwIfAny();
        return mapping;
    }

    static boolean isMapped(Field field) {
        return field.isAnnotationPresent(Finite.class)
                || field.isAnnotationPresent(Axes.class)
                || ROLES.stream().anyMatch(field::isAnnotationPresent);
    }

    static String notCheckpointed(Class<?> type) {
        return type.getName() + " has mapping annotations, but neither it nor a subclass is @Checkpointed; add that"
                + (type.isRecord() ? ", or, if it is a value, move them to the member that holds it" : "");
    }

    /** The result is of use only if no mistake was added. */
    ClassMapping analyse() {
        fields.forEach(this::checkField);
        checkParameters();
        List<Member> regions = with(Decomposition.class)
                .map(this::region)
                .sorted(Comparator.comparing(Member::name))
                .toList();
        checkNames(regions);
        ArrayAnalysis arrays = new ArrayAnalysis(type, classGroup, regions, rules, mistakes);
        with(FieldArray.class).forEach(arrays::addArray);
        with(Table.class).forEach(arrays::addTable);
        ClassMapping mapping = new ClassMapping(
                type,
                path,
                id(),
                regions,
                arrays.arrays,
                arrays.tables,
                RouteMethod.find(type, regions, arrays.tables, mistakes),
                with(Attribute.class).flatMap(this::attribute).toList(),
                with(PerPiece.class).flatMap(this::perPiece).toList(),
                new Lifecycle(type, mistakes),
                new References(type),
                Constraints.areDeclared(type),
                marks());
        checkNames(mapping.storedMembers().toList());
        if (mapping.constrained()) {
            Constraints.checkDeclarations(type, mistakes);
        }
        return mapping;
    }

    /** A class that can have no subclass needs no mark, and one that founds the group may be renamed freely. */
    private Map<String, Value> marks() {
        Class<?> own = type.getName().contains("$$") ? type.getSuperclass() : type;
        boolean founds = ClassMapping.founderOf(type) == own;
        return founds && Modifier.isFinal(own.getModifiers())
                ? Map.of()
                : Map.of(PieceRecord.CLASS, new Value.Text(founds ? "" : own.getName()));
    }

    private Stream<Field> with(Class<? extends Annotation> role) {
        return fields.stream().filter(field -> field.isAnnotationPresent(role));
    }

    private void checkField(Field field) {
        String name = Reflection.nameOf(field);
        List<String> roles = ROLES.stream()
                .filter(field::isAnnotationPresent)
                .map(role -> "@" + role.getSimpleName())
                .toList();
        if (field.isAnnotationPresent(Axes.class)
                && !roles.contains("@FieldArray")
                && !roles.contains("@Decomposition")) {
            mistakes.add(name + " has @Axes, which belongs on a @FieldArray or a @Decomposition; move it");
        } else if (roles.isEmpty()) {
            mistakes.add(name + " is @Finite, but not stored; add @FieldArray, @Attribute or @PerPiece");
        } else if (roles.size() > 1) {
            mistakes.add(name + " has " + String.join(" and ", roles) + "; keep one");
        }
        if (Modifier.isStatic(field.getModifiers()) && onLoad(field) == OnLoad.RESTORE) {
            mistakes.add(
                    name
                            + " is static, and annotations store the fields of objects; make it an instance field, or use the session's bind(), bindTable() or bindValue()");
        }
        Reflection.open(field, mistakes);
    }

    /** Scala leaves the annotation of a {@code val} in the constructor on the parameter, whatever its target. */
    private void checkParameters() {
        Reflection.hierarchy(type).stream()
                .flatMap(owner -> Stream.of(owner.getDeclaredConstructors()))
                .flatMap(constructor -> Stream.of(constructor.getParameters()))
                .forEach(parameter -> ROLES.stream()
                        .filter(role -> parameter.isAnnotationPresent(role)
                                && with(role)
                                        .noneMatch(field -> parameter.isNamePresent()
                                                ? field.getName().equals(parameter.getName())
                                                : field.getType() == parameter.getType()))
                        .forEach(role -> mistakes.add("In " + Reflection.nameOf(type) + ", @" + role.getSimpleName()
                                + " is on the constructor's parameter " + parameter.getName()
                                + " and not on a field, so nothing is stored; in Scala, write @(" + role.getSimpleName()
                                + " @scala.annotation.meta.field)")));
    }

    private void checkNames(List<Member> members) {
        Map<String, Member> owners = new HashMap<>();
        for (Member member : members) {
            for (String name : member.names()) {
                mistakes.check(() -> Names.segment(name, "In " + Reflection.nameOf(member.field()) + ", the name"));
                Member other = owners.putIfAbsent(name, member);
                if (other != null && !other.field().equals(member.field())) {
                    mistakes.add(other.label() + " and " + member.label() + " both have the stored name "
                            + Names.quote(name) + "; rename one");
                }
            }
        }
    }

    private static OnLoad onLoad(Field field) {
        Attribute options = field.getAnnotation(Attribute.class);
        return options == null ? OnLoad.RESTORE : options.onLoad();
    }

    private @Nullable Member id() {
        List<Member> ids = with(Id.class)
                .map(field -> Member.unstored(field, new String[0], classGroup))
                .toList();
        for (Member id : ids) {
            id.checkFinite(false, mistakes);
            if (id.type() != String.class && id.type() != int.class && id.type() != long.class) {
                mistakes.add(
                        id.label() + " is a " + id.type().getTypeName() + "; an @Id is a String, an int or a long");
            }
        }
        if (ids.size() > 1) {
            mistakes.add(ids.get(0).label() + " and " + ids.get(1).label() + " are both an @Id; keep one");
        }
        return ids.isEmpty() ? null : ids.get(0);
    }

    private Member region(Field field) {
        Member member =
                Member.unstored(field, field.getAnnotation(Decomposition.class).formerly(), classGroup);
        member.checkFinite(false, mistakes);
        if (RegionKind.ofClass(member.type()) == null) {
            mistakes.add(member.label() + " is a " + member.type().getTypeName() + "; a @Decomposition is "
                    + RegionKind.NAMES);
        }
        return member;
    }

    private Stream<ValueMember> attribute(Field field) {
        Attribute options = field.getAnnotation(Attribute.class);
        return value(Member.of(field, options.name(), options.formerly(), classGroup));
    }

    private Stream<ValueMember> perPiece(Field field) {
        PerPiece options = field.getAnnotation(PerPiece.class);
        return value(Member.of(field, options.name(), options.formerly(), classGroup));
    }

    private Stream<ValueMember> value(Member member) {
        mistakes.check(() -> {
            if (onLoad(member.field()) == OnLoad.RESTORE
                    && !Modifier.isStatic(member.field().getModifiers())
                    && ConstantFields.isConstant(member.field())) {
                mistakes.add(member.label() + " is a compile-time constant, which a load cannot change;"
                        + " remove its final modifier, or assign it in the constructor");
            }
        });
        return ValueMember.of(member, onLoad(member.field()), rules, mistakes);
    }
}
