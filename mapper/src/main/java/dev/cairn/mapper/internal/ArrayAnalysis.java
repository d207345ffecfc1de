package dev.cairn.mapper.internal;

import dev.cairn.annotations.Axes;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Table;
import dev.cairn.api.Compression;
import dev.cairn.api.Limits;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.geometry.RegionKind;
import dev.cairn.mapper.internal.table.TableSpec;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.TypeRules;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the annotations of a class's field arrays and tables, and finds their mistakes. */
final class ArrayAnalysis {
    final List<ArrayMember> arrays = new ArrayList<>();
    final List<TableMember> tables = new ArrayList<>();

    private final Class<?> type;
    private final String classGroup;
    private final List<Member> regions;
    private final TypeRules rules;
    private final Mistakes mistakes;

    ArrayAnalysis(Class<?> type, String classGroup, List<Member> regions, TypeRules rules, Mistakes mistakes) {
        this.type = type;
        this.classGroup = classGroup;
        this.regions = regions;
        this.rules = rules;
        this.mistakes = mistakes;
    }

    void addTable(Field field) {
        Table options = field.getAnnotation(Table.class);
        Member member = Member.of(field, options.name(), options.formerly(), classGroup);
        Member region = options.on().isEmpty() ? null : decomposition(member, options.on());
        if (region != null && region.type() == Rows.class) {
            mistakes.add(member.label() + " is on a Rows, but a table counts its own rows; leave out on");
        }
        if (options.on().isEmpty()
                && regions.stream().anyMatch(each -> each.names().contains(member.name()))) {
            mistakes.add(member.label() + " has the name of a @Decomposition; rename one");
        }
        TableMember.of(
                        member,
                        region,
                        row -> new TableSpec(row, options.key(), TableMember.traits(member), false, rules),
                        false,
                        type,
                        mistakes)
                .forEach(tables::add);
    }

    void addArray(Field field) {
        FieldArray options = field.getAnnotation(FieldArray.class);
        Member member = Member.of(field, options.name(), options.formerly(), classGroup);
        Member region = decomposition(member, options.on());
        checkOptions(member, options);
        Class<?> leaf = member.type();
        while (leaf.isArray()) {
            leaf = leaf.getComponentType();
        }
        if (options.ragged() || (leaf == String.class && member.type().isArray())) {
            addCellsOfAnyLength(member, region, options);
            return;
        }
        mistakes.check(() -> Cells.typeOf(member.type(), member.label()));
        ElementType element = ElementType.of(member.type());
        if (element == null) {
            return;
        }
        member.checkFinite(element.isFloating(), mistakes);
        if (options.complex() && !element.isFloating()) {
            mistakes.add(member.label() + " is complex, but holds no float or double; remove the option");
        }
        ArrayTraits traits = traits(member, element, options);
        int depth = Cells.depthOf(member.type());
        RegionKind kind = region == null ? RegionKind.BLOCK : RegionKind.ofClass(region.type());
        int axes = (kind == null ? 1 : kind.maxAxes()) + traits.extraAxes();
        if (depth > axes) {
            mistakes.add(member.label() + " is nested " + depth + " deep, but has at most " + axes
                    + (axes == 1 ? " axis" : " axes")
                    + "; flatten it, or give the last axis as components, or say ragged = true");
        }
        arrays.add(new ArrayMember(
                member,
                traits.withAxes(axisNames(member, region, traits)),
                region == null ? "" : region.name(),
                depth,
                options.loadGhosts()));
    }

    private void checkOptions(Member member, FieldArray options) {
        mistakes.check(() -> Names.text(options.units(), Limits.NAME_BYTES, "In " + member.label() + ", the unit"));
        int[] shape = options.componentShape();
        if (options.components() < 0 || (options.componentsFirst() && options.components() == 0 && shape.length == 0)) {
            mistakes.add(member.label() + " needs components = 1 or more, not " + options.components());
        }
        double cells = 1;
        for (int length : shape) {
            cells *= Math.max(0, length);
        }
        if (shape.length > 0
                && (cells < 1
                        || cells > Integer.MAX_VALUE
                        || shape.length > Limits.AXES
                        || (options.components() != 0 && options.components() != cells))) {
            mistakes.add(member.label() + " has the componentShape " + Arrays.toString(shape) + "; give it up to "
                    + Limits.AXES
                    + " lengths of 1 or more, with under 2^31 components in all, and leave out components");
        }
        if (options.sparse() && regions.isEmpty()) {
            mistakes.add(member.label() + " is sparse, but its class has no @Decomposition; add one");
        }
        if (options.sparse() && options.loadGhosts()) {
            mistakes.add(member.label()
                    + " is sparse, so its halo may have cells that were never written; remove loadGhosts");
        }
    }

    private ArrayTraits traits(Member member, ElementType element, FieldArray options) {
        List<Integer> shape = IntStream.of(options.componentShape()).boxed().toList();
        return new ArrayTraits(
                element,
                shape.isEmpty()
                        ? options.components()
                        : shape.stream().reduce(1, (product, length) -> product * length),
                options.componentsFirst(),
                options.sparse(),
                member.finite(),
                regions.isEmpty(),
                options.units(),
                compression(member, options.compression()),
                List.of(),
                new CellForm(shape.size() > 1 ? shape : List.of(), options.complex() ? 2 : 0, false));
    }

    private void addCellsOfAnyLength(Member member, @Nullable Member region, FieldArray options) {
        ArrayTraits traits = traits(member, ElementType.BYTE, options);
        if (traits.extraAxes() > 0) {
            mistakes.add(member.label()
                    + " has cells of any length, which have no components and are not complex; remove that option");
        }
        if (options.ragged() && Cells.depthOf(member.type()) < 2) {
            mistakes.add(member.label() + " is ragged, but is no array of arrays; remove the option");
            return;
        }
        ElementType element = ElementType.of(member.type());
        member.checkFinite(element != null && element.isFloating(), mistakes);
        TableMember.of(
                        member,
                        region,
                        row -> new TableSpec(row, "", traits, options.ragged(), rules),
                        options.loadGhosts(),
                        type,
                        mistakes)
                .forEach(tables::add);
    }

    /** The names of all axes of an array, its component axis included; none if it has no annotation to go by. */
    private List<String> axisNames(Member array, @Nullable Member region, ArrayTraits traits) {
        Axes own = array.field().getAnnotation(Axes.class);
        Axes axes = own != null || region == null ? own : region.field().getAnnotation(Axes.class);
        if (axes == null) {
            return List.of();
        }
        List<String> names = new ArrayList<>(List.of(axes.value()));
        String components = axes.components().isEmpty() ? array.name() + "_component" : axes.components();
        for (int axis = 0; axis < traits.componentAxes(); axis++) {
            names.add(traits.componentsFirst() ? axis : names.size(), axis == 0 ? components : components + (axis + 1));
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

    private @Nullable Member decomposition(Member array, String on) {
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
}
