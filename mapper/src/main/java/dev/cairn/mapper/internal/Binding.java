package dev.cairn.mapper.internal;

import dev.cairn.annotations.OnLoad;
import dev.cairn.api.Block;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.mapper.internal.table.TableSpec;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import dev.cairn.mapper.internal.types.TypeRules;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands among the managed objects for an array, a list or a value that is no annotated member. It has one member. */
public final class Binding {
    private static final Field REGION = field("region");
    private static final Field VALUE = field("value");

    private final transient String path;
    private final transient @Nullable Region region;
    private final transient @Nullable Supplier<?> get;
    private final transient @Nullable Consumer<@Nullable Object> set;
    private transient @Nullable Object value;
    private transient @Nullable ClassMapping mapping;

    private Binding(
            String path,
            @Nullable Region region,
            @Nullable Object value,
            @Nullable Supplier<?> get,
            @Nullable Consumer<@Nullable Object> set) {
        this.path = Names.path(path);
        this.region = region;
        this.value = value;
        this.get = get;
        this.set = set;
    }

    private static Field field(String name) {
        return Reflection.opened(Stream.of(Binding.class.getDeclaredFields())
                .filter(each -> each.getName().equals(name))
                .findAny()
                .orElseThrow());
    }

    static Binding ofArray(String path, @Nullable Region region, Object array, TypeRules rules) {
        Binding binding = new Binding(path, region, array, array instanceof Supplier<?> get ? get : null, null);
        binding.fetch();
        Object present = Objects.requireNonNull(binding.value, "bind() needs an array, not null");
        List<Member> regions = region == null ? List.of() : List.of(binding.member(REGION, region.getClass()));
        Member member = binding.member(VALUE, present.getClass());
        Mistakes mistakes = new Mistakes();
        if (present instanceof Object[] && ElementType.of(present.getClass()) == null) {
            ArrayTraits traits = traits(ElementType.BYTE, region == null);
            List<TableMember> tables = TableMember.of(
                            member,
                            region == null ? null : regions.get(0),
                            row -> new TableSpec(row, "", traits, false, rules),
                            false,
                            Binding.class,
                            mistakes)
                    .toList();
            return binding.mapped(regions, List.of(), tables, List.of(), mistakes);
        }
        Cells cells = Cells.of(present, binding.path);
        ArrayTraits traits = traits(cells.type(), region == null);
        if (region != null) {
            Placement.of(binding.path, traits, region, cells.dimensions());
        }
        ArrayMember bound =
                new ArrayMember(member, traits, region == null ? "" : binding.name(), cells.dimensions().length, false);
        return binding.mapped(regions, List.of(bound), List.of(), List.of(), mistakes);
    }

    private static ArrayTraits traits(ElementType type, boolean replicated) {
        return new ArrayTraits(type, 0, false, false, false, replicated, "", null, List.of(), CellForm.PLAIN);
    }

    static Binding ofTable(String path, Class<?> type, List<?> rows, TypeRules rules) {
        Binding binding = new Binding(path, null, Objects.requireNonNull(rows, "rows"), null, null);
        Member member = binding.member(VALUE, List.class);
        Mistakes mistakes = new Mistakes();
        TableMember table = TableMember.checked(
                member,
                new TableSpec(Declared.of(boxed(type)), "", TableMember.traits(member), false, rules),
                "",
                1,
                false,
                Binding.class,
                mistakes);
        return binding.mapped(List.of(), List.of(), List.of(table), List.of(), mistakes);
    }

    @SuppressWarnings("unchecked") // A load gives a value of the type.
    static <T> Binding ofValue(String path, Class<T> type, Supplier<T> get, Consumer<T> set, TypeRules rules) {
        Binding binding = new Binding(path, null, null, Objects.requireNonNull(get, "get"), (Consumer<@Nullable Object>)
                Objects.requireNonNull(set, "set"));
        Mistakes mistakes = new Mistakes();
        return binding.mapped(
                List.of(),
                List.of(),
                List.of(),
                ValueMember.of(binding.member(VALUE, type), OnLoad.RESTORE, rules, mistakes)
                        .toList(),
                mistakes);
    }

    private static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    private String group() {
        return path.substring(0, path.lastIndexOf('/'));
    }

    private String name() {
        return path.substring(group().length() + 1);
    }

    private Member member(Field field, Class<?> type) {
        return new Member(field, type, List.of(name()), set != null, false, group(), "The binding (" + path + ")");
    }

    private Binding mapped(
            List<Member> regions,
            List<ArrayMember> arrays,
            List<TableMember> tables,
            List<ValueMember> values,
            Mistakes mistakes) {
        mistakes.throwIfAny();
        mapping = new ClassMapping(
                Binding.class,
                group(),
                null,
                regions,
                arrays,
                tables,
                Map.of(),
                values,
                List.of(),
                Lifecycle.NONE,
                References.NONE,
                false,
                Map.of(PieceRecord.BINDING, new Value.Text(name())));
        return this;
    }

    ClassMapping mapping() {
        return Objects.requireNonNull(mapping);
    }

    public String path() {
        return path;
    }

    /** Whether this is the binding of that array or list. */
    @SuppressWarnings("ReferenceEquality") // Two lists with equal rows are still two.
    public boolean holds(@Nullable Object state) {
        return set == null && (value == state || (get != null && get == state));
    }

    /** All that it {@link #holds} at present. */
    public List<Object> held() {
        return set != null
                ? List.of()
                : Stream.of(value, get)
                        .filter(Objects::nonNull)
                        .map(Object.class::cast)
                        .toList();
    }

    /** Its region, if that is a box. */
    public @Nullable Block block() {
        return region instanceof Block block ? block : null;
    }

    /** Whether it takes the place of another. A rank may bind several blocks or index maps of one array. */
    public boolean replaces(Binding other) {
        return path.equals(other.path)
                && (region == null
                        || other.region == null
                        || region instanceof Rows
                        || !canStandBeside(region, other.region)
                        || other.holds(value));
    }

    private static boolean canStandBeside(Region one, Region other) {
        RegionShape first = RegionShape.of(one);
        RegionShape second = RegionShape.of(other);
        return !one.equals(other)
                && Arrays.equals(first.global(), second.global())
                && (first.map() != null
                        || IntStream.range(0, first.size().length)
                                .anyMatch(axis -> Math.max(first.offset()[axis], second.offset()[axis])
                                        >= Math.min(
                                                first.offset()[axis] + first.size()[axis],
                                                second.offset()[axis] + second.size()[axis])));
    }

    /** Asks the program for a value. */
    void fetch() {
        try {
            if (get != null) {
                value = get.get();
            }
        } catch (RuntimeException e) {
            throw Reflection.failure("The supplier of " + path, e);
        }
    }

    /** Gives the program a loaded value, and tells whether it then has it. */
    boolean handOver() {
        ValueMember member = mapping().attributes().get(0);
        Value loaded = member.read(this, group());
        try {
            Objects.requireNonNull(set).accept(value);
        } catch (RuntimeException e) {
            throw Reflection.failure("The consumer of " + path, e);
        }
        fetch();
        return loaded.equals(member.read(this, group()));
    }

    @Override
    public String toString() {
        return "the binding of " + path;
    }
}
