package dev.cairn.mapper.internal;

import dev.cairn.annotations.OnLoad;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.mapper.internal.table.TableSpec;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import dev.cairn.mapper.internal.types.TypeRules;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

    static Binding ofArray(String path, Region region, Object array, TypeRules rules) {
        Binding binding = new Binding(
                path, Objects.requireNonNull(region, "region"), Objects.requireNonNull(array, "array"), null, null);
        Member place = binding.member(REGION, region.getClass());
        Member member = binding.member(VALUE, array.getClass());
        Mistakes mistakes = new Mistakes();
        if (array instanceof Object[] && ElementType.of(array.getClass()) == null) {
            List<TableMember> tables = TableMember.of(
                            member, place, row -> spec(member, row, rules), false, Binding.class, mistakes)
                    .toList();
            return binding.mapped(List.of(place), List.of(), tables, List.of(), mistakes);
        }
        Cells cells = Cells.of(array, binding.path);
        ArrayTraits traits = ArrayTraits.plain(cells.type());
        Placement.of(binding.path, traits, region, cells.dimensions());
        return binding.mapped(
                List.of(place),
                List.of(new ArrayMember(member, traits, place.name(), cells.dimensions().length, false)),
                List.of(),
                List.of(),
                mistakes);
    }

    static Binding ofTable(String path, Class<?> type, List<?> rows, TypeRules rules) {
        Binding binding = new Binding(path, null, Objects.requireNonNull(rows, "rows"), null, null);
        Member member = binding.member(VALUE, List.class);
        Mistakes mistakes = new Mistakes();
        TableMember table = TableMember.checked(
                member, spec(member, Declared.of(boxed(type)), rules), "", 1, false, Binding.class, mistakes);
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

    private static TableSpec spec(Member member, Declared row, TypeRules rules) {
        return new TableSpec(row, "", TableMember.traits(member), false, rules);
    }

    private String group() {
        return path.substring(0, path.lastIndexOf('/'));
    }

    private String name() {
        return path.substring(group().length() + 1);
    }

    private Member member(Field field, Class<?> type) {
        return new Member(field, type, List.of(name()), get != null, false, group(), "The binding (" + path + ")");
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
        return get == null && value == state;
    }

    /** Whether it takes the place of another. A rank may bind several blocks or index maps of one array. */
    public boolean replaces(Binding other) {
        return path.equals(other.path)
                && (region == null
                        || other.region == null
                        || region instanceof Rows
                        || region.equals(other.region)
                        || other.holds(value));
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

    /** Gives the program a loaded value. */
    void handOver() {
        try {
            Objects.requireNonNull(set).accept(value);
        } catch (RuntimeException e) {
            throw Reflection.failure("The consumer of " + path, e);
        }
    }

    @Override
    public String toString() {
        return "the binding of " + path;
    }
}
