package dev.cairn.mapper.internal;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Compression;
import dev.cairn.api.Limits;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.geometry.RegionKind;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the annotations of one class, and finds all of their mistakes. */
final class ClassAnalysis {
    /** A mapped field has exactly one of these. */
    static final List<Class<? extends Annotation>> ROLES =
            List.of(Id.class, Decomposition.class, FieldArray.class, Attribute.class, PerPiece.class);

    private final Class<?> type;
    private final Mistakes mistakes;
    private final String path;
    private final List<Field> fields;
    private final String classGroup;

    ClassAnalysis(Class<?> type, Mistakes mistakes) {
        Checkpointed checkpointed = type.getAnnotation(Checkpointed.class);
        if (checkpointed == null) {
            throw new MappingException(
                    type.getTypeName() + " has no @Checkpointed; add it, with the name of its group");
        }
        this.type = type;
        this.mistakes = mistakes;
        mistakes.check(() -> Names.segment(checkpointed.value(), "In " + Reflection.nameOf(type) + ", the group name"));
        if (type.isInterface() || type.isEnum()) {
            mistakes.add(Reflection.nameOf(type) + " cannot be @Checkpointed; use a class or a record");
        }
        path = "/" + checkpointed.value();
        fields = Reflection.fields(type).filter(ClassAnalysis::isMapped).toList();
        classGroup = with(Id.class).findAny().isPresent() ? path + ClassMapping.ANY_ID : path;
    }

    static ClassMapping map(Class<?> type) {
        Mistakes mistakes = new Mistakes();
        ClassMapping mapping = new ClassAnalysis(type, mistakes).analyse();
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
        ClassMapping mapping = new ClassMapping(
                type,
                path,
                id(),
                regions,
                with(FieldArray.class).flatMap(field -> array(field, regions)).toList(),
                with(Attribute.class).flatMap(this::attribute).toList(),
                with(PerPiece.class).flatMap(this::perPiece).toList(),
                new Lifecycle(type, mistakes),
                new References(type),
                Constraints.areDeclared(type));
        checkNames(mapping.storedMembers().toList());
        if (mapping.constrained()) {
            Constraints.checkDeclarations(type, mistakes);
        }
        return mapping;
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
        if (Modifier.isStatic(field.getModifiers())) {
            mistakes.add(name + " is static, but a piece is an object; make it an instance field");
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

    private void checkFinite(Member member, boolean floating) {
        if (member.finite() && !floating) {
            mistakes.add(member.label() + " is @Finite, but holds no float or double; remove the annotation");
        }
    }

    private @Nullable Member id() {
        List<Member> ids = with(Id.class)
                .map(field -> Member.unstored(field, new String[0], classGroup))
                .toList();
        for (Member id : ids) {
            checkFinite(id, false);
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
        checkFinite(member, false);
        if (RegionKind.ofClass(member.type()) == null) {
            mistakes.add(member.label() + " is a " + member.type().getTypeName() + "; a @Decomposition is "
                    + RegionKind.NAMES);
        }
        return member;
    }

    private Stream<ArrayMember> array(Field field, List<Member> regions) {
        FieldArray options = field.getAnnotation(FieldArray.class);
        Member member = Member.of(field, options.name(), options.formerly(), classGroup);
        Member region = decomposition(member, options.on(), regions);
        mistakes.check(() -> Names.text(options.units(), Limits.NAME_BYTES, "In " + member.label() + ", the unit"));
        if (options.components() < 0 || (options.componentsFirst() && options.components() == 0)) {
            mistakes.add(member.label() + " needs components = 1 or more, not " + options.components());
        }
        if (options.sparse() && regions.isEmpty()) {
            mistakes.add(member.label() + " is sparse, but its class has no @Decomposition; add one");
        }
        mistakes.check(() -> Cells.typeOf(member.type(), member.label()));
        ElementType element = ElementType.of(member.type());
        if (element == null) {
            return Stream.empty();
        }
        checkFinite(member, element.isFloating());
        int depth = Cells.depthOf(member.type());
        RegionKind kind = region == null ? RegionKind.BLOCK : RegionKind.ofClass(region.type());
        int axes = (kind == null ? 1 : kind.maxAxes()) + (options.components() > 0 ? 1 : 0);
        if (depth > axes) {
            mistakes.add(member.label() + " is nested " + depth + " deep, but has at most " + axes
                    + (axes == 1 ? " axis" : " axes") + "; flatten it, or give the last axis as components");
        }
        List<String> axisNames = axisNames(member, region, options);
        ArrayTraits traits = new ArrayTraits(
                element,
                options.components(),
                options.componentsFirst(),
                options.sparse(),
                member.finite(),
                regions.isEmpty(),
                options.units(),
                compression(member, options.compression()),
                axisNames);
        return Stream.of(new ArrayMember(member, traits, region == null ? "" : region.name(), depth));
    }

    /** The names of all axes of an array, its component axis included; none if it has no annotation to go by. */
    private List<String> axisNames(Member array, @Nullable Member region, FieldArray options) {
        Axes own = array.field().getAnnotation(Axes.class);
        Axes axes = own != null || region == null ? own : region.field().getAnnotation(Axes.class);
        if (axes == null) {
            return List.of();
        }
        List<String> names = new ArrayList<>(List.of(axes.value()));
        if (options.components() > 0) {
            names.add(
                    options.componentsFirst() ? 0 : names.size(),
                    axes.components().isEmpty() ? array.name() + "_component" : axes.components());
        }
        mistakes.check(() -> {
            names.forEach(name -> Names.segment(name, "In " + array.label() + ", the axis"));
            if (axes.value().length == 0 || Set.copyOf(names).size() < names.size()) {
                mistakes.add(array.label() + " has the axes " + names + "; give each axis a name of its own");
            }
        });
        return List.copyOf(names);
    }

    private @Nullable Compression compression(Member array, String text) {
        try {
            return text.isEmpty() ? null : Compression.of(text);
        } catch (IllegalArgumentException e) {
            mistakes.add("In " + array.label() + ": " + e.getMessage());
            return null;
        }
    }

    private @Nullable Member decomposition(Member array, String on, List<Member> regions) {
        List<Member> candidates = regions.stream()
                .filter(region -> on.isEmpty() || region.name().equals(on))
                .toList();
        List<String> names = regions.stream().map(Member::name).toList();
        if (candidates.isEmpty() && !on.isEmpty()) {
            mistakes.add(array.label() + " is on " + Names.quote(on) + ", which is no @Decomposition; "
                    + (names.isEmpty() ? "add it" : "choose one of " + names));
        } else if (candidates.size() > 1 && on.isEmpty()) {
            mistakes.add(array.label() + " could be on any of " + names + "; choose one with on = \"...\"");
        }
        return candidates.size() == 1 ? candidates.get(0) : null;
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
            if (!Modifier.isStatic(member.field().getModifiers()) && ConstantFields.isConstant(member.field())) {
                mistakes.add(member.label() + " is a compile-time constant, which a load cannot change;"
                        + " remove its final modifier, or assign it in the constructor");
            }
        });
        ValueTypes types = new ValueTypes(member.label(), mistakes);
        ValueType valueType = types.of(member.field(), member.label());
        if (valueType == null) {
            return Stream.empty();
        }
        checkFinite(member, types.sawFloating);
        return Stream.of(new ValueMember(member, valueType));
    }
}
