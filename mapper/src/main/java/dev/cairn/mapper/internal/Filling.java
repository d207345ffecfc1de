package dev.cairn.mapper.internal;

import dev.cairn.annotations.PostLoad;
import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Finding;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Reflection;
import jakarta.annotation.PostConstruct;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The load of one object. Until {@link #apply} no member of a managed object is assigned, so it can be dropped. */
public final class Filling {
    private final FillPlan plan;
    private @Nullable Object applied;
    private int findingsBeforeApply;

    Filling(FillPlan plan) {
        this.plan = plan;
    }

    /** Decides all members. */
    static Filling of(FillPlan plan) {
        Creator creator = plan.creator;
        Member id = plan.mapping.id();
        if (creator != null && id != null) {
            plan.assign(id, creator.id(id, plan.group.path()));
        }
        // The arrays come last: nothing is allocated for an object whose other members do not fit.
        RegionLoad rows = new RegionLoad(plan);
        Map<String, Region> regions = rows.decide();
        if (creator != null && hasFinalArray(plan.mapping)) {
            plan.holder();
        }
        ValueLoad.decide(plan);
        ArrayLoad.decide(plan, regions);
        TableLoad.decide(plan, rows, regions);
        return new Filling(plan);
    }

    private static boolean hasFinalArray(ClassMapping mapping) {
        return !mapping.type().isRecord()
                && mapping.arrays().stream().anyMatch(array -> array.member().isFinal());
    }

    /** The path of the group that it is loaded from. */
    public String group() {
        return plan.group.path();
    }

    /** The object, if filling its arrays is all that it needs, so that this need not be kept. */
    public @Nullable Object needsOnlyArrays() {
        ClassMapping mapping = plan.mapping;
        boolean sets = !plan.objects.isEmpty()
                || !mapping.attributes().isEmpty()
                || !mapping.perPiece().isEmpty()
                || !mapping.tables().isEmpty();
        boolean calls = mapping.constrained()
                || !mapping.routes().isEmpty()
                || !mapping.lifecycle().methods(PostLoad.class).isEmpty();
        return sets || calls ? null : plan.state;
    }

    /** The arrays to fill, each with its stored path and the member's own element type. */
    public List<ArrayPiece> targets() {
        return Collections.unmodifiableList(plan.targets);
    }

    /** The rows to build before {@link #apply}. */
    public List<TableRead> tables() {
        List<TableRead> reads = new ArrayList<>();
        for (TableLoad load : plan.tables) {
            if (!plan.routes(load.table.member())) {
                reads.add(load.read());
            }
        }
        return reads;
    }

    /** Calls {@code visitor} with a column of each table on rows, and how many of its rows this object takes. */
    public void tableRows(ObjLongConsumer<ArrayDescription> visitor) {
        for (TableLoad load : plan.tables) {
            ArrayDescription column = load.reader.anyColumn();
            if (column != null && load.region instanceof Rows rows) {
                visitor.accept(column, rows.count());
            }
        }
    }

    public boolean mayRoute() {
        return plan.match.moved() && !plan.mapping.routes().isEmpty();
    }

    /** After {@link #apply}: the rows that have yet to go to their owners. */
    public List<Routing> routings() {
        List<Routing> routings = new ArrayList<>();
        for (RouteMethod route : plan.match.moved() ? plan.mapping.routes().values() : List.<RouteMethod>of()) {
            Member rows = route.rows();
            List<TableLoad> tables = plan.tables.stream()
                    .filter(load -> rows.type() == Rows.class
                            ? load.table.on().equals(rows.name())
                            : load.table.member().equals(rows))
                    .toList();
            Object share = rows.type() == Rows.class
                    ? plan.objects.get(rows.field())
                    : tables.isEmpty() ? null : tables.get(0).region;
            if (share instanceof Rows own) {
                routings.add(new Routing(plan, Objects.requireNonNull(applied), route, own, tables));
            }
        }
        return routings;
    }

    /** Whether it holds only one of its group's members, so that other objects may yet take the rest. */
    public boolean isBinding() {
        return plan.mapping.isBinding();
    }

    /** What only {@link #apply} could find. */
    public List<Finding> lateFindings() {
        return plan.findings.subList(findingsBeforeApply, plan.findings.size());
    }

    /** Whether a target is {@code @Nullable}, and so keeps its values if a checkpoint lacks it. */
    public boolean isOptional(ArrayPiece target) {
        return !plan.optionalPaths.isEmpty() && plan.optionalPaths.contains(target.path());
    }

    /** What was renamed, widened or the like: one sentence each, the same for all pieces and ids of a class. */
    public List<String> notes() {
        return plan.notes.isEmpty() ? List.of() : List.copyOf(plan.notes);
    }

    /** What this load would lose or mix up. */
    public List<Finding> findings() {
        return plan.findings;
    }

    /** The stored names of the group that no member takes, each with a sentence that says so. */
    public Map<String, String> leftOut() {
        return plan.leftOut;
    }

    /** Whether the object has a stored piece of its own. */
    public boolean hasPiece() {
        return plan.match.piece() != null;
    }

    /** Calls {@code visitor} with each target whose array the program gave, and that array. */
    public void givenArrays(BiConsumer<ArrayPiece, Object> visitor) {
        for (int target = 0; target < plan.given.size(); target++) {
            Object array = plan.given.get(target);
            if (array != null) {
                visitor.accept(plan.targets.get(target), array);
            }
        }
    }

    /**
     * Once the targets are filled: sets the members, or creates the object. Returns it.
     *
     * @param refilled by identity, the arrays and collections of small values that this load has given their contents
     */
    public Object apply(Set<Object> refilled) {
        // All values are built before any is set, so a record's constructor that throws leaves the members as they
        // were.
        Map<Field, @Nullable Object> members = buildValues();
        members.putAll(plan.objects);
        findingsBeforeApply = plan.findings.size();
        Object state;
        if (plan.creator != null && plan.mapping.type().isRecord()) {
            plan.tables.forEach(load -> members.put(load.table.member().field(), load.install(null, refilled)));
            state = plan.creator.construct(members);
        } else {
            state = plan.holder();
            plan.objects.forEach((field, value) -> setObject(field, state, value));
            setValues(state, members, refilled);
            for (TableLoad load : plan.tables) {
                Member member = load.table.member();
                if (!plan.routes(member)) {
                    set(
                            member,
                            state,
                            load.install(
                                    member.type().isArray() && plan.creator != null
                                            ? plan.present(member)
                                            : member.get(state),
                                    refilled));
                }
            }
        }
        if (plan.creator != null) {
            plan.mapping.lifecycle().run(PostConstruct.class, state);
            checkArraysKept(state);
        }

        applied = state;
        return state;
    }

    private Map<Field, @Nullable Object> buildValues() {
        Map<Field, @Nullable Object> values = new HashMap<>();
        plan.values.forEach(
                each -> values.put(each.member().member().field(), each.value().get()));
        return values;
    }

    private void setValues(Object state, Map<Field, @Nullable Object> values, Set<Object> refilled) {
        for (FillPlan.NewValue each : plan.values) {
            Member member = each.member().member();
            setValue(each.member(), state, values.get(member.field()), refilled);
            if (state instanceof Binding binding && !binding.handOver()) {
                plan.adapter(member)
                        .slip(
                                Slip.MIXED_STATE,
                                "does not have the loaded value after its consumer was given it",
                                "Make the consumer assign what the supplier reads");
            }
        }
    }

    /** After rows were routed: sets the small values again, since the constructors of rows may have changed counters and generators. */
    public void applyValuesAgain(Set<Object> refilled) {
        if (plan.state != null) {
            setValues(plan.state, buildValues(), refilled);
        }
    }

    /** Once all objects are applied: runs the {@code @PostLoad} methods of the rows. */
    public void finishRows() {
        plan.tables.forEach(TableLoad::finish);
    }

    /** After that: runs {@code @PostLoad}, then checks the constraints and the small finite values. */
    public void finish() {
        Object state = Objects.requireNonNull(applied, "finish() comes after apply()");
        plan.mapping.lifecycle().run(PostLoad.class, state);
        StateCheck.check(plan.mapping, state, plan.group.path());
    }

    private static void setObject(Field field, Object state, @Nullable Object value) {
        // The order says what the bytes mean to the program, and is not in the file.
        if (value instanceof ByteBuffer loaded && Reflection.get(field, state) instanceof ByteBuffer replaced) {
            loaded.order(replaced.order());
        }
        Reflection.set(field, state, value);
    }

    private void setValue(ValueMember each, Object state, @Nullable Object loaded, Set<Object> refilled) {
        Member member = each.member();
        Object present = member.get(state);
        Object value = each.hasGenerators()
                ? new GeneratorLoad(plan.adapter(member), refilled).merge(present, loaded)
                : loaded;
        boolean refills = member.isFinal()
                && (plan.creator == null
                        || Aliases.exist(state, member.field())
                        || (present != null && Containers.hasComparator(present)));
        set(
                member,
                state,
                refills ? InPlace.refill(present, value, refilled) : InPlace.like(present, value, each.type()));
    }

    @SuppressWarnings("ReferenceEquality") // What was refilled in place needs no assignment.
    private void set(Member member, Object state, @Nullable Object value) {
        if (member.get(state) != value) {
            if (!plan.canAssign()) {
                throw plan.cannotAssign(member);
            }
            Reflection.set(member.field(), state, value);
        }
    }

    private void checkArraysKept(Object state) {
        for (ArrayMember array : plan.mapping.arrays()) {
            Member member = array.member();
            Object loaded = plan.objects.get(member.field());
            if (loaded != null && !plan.mapping.type().isRecord() && member.get(state) != loaded) {
                throw new MappingException("A @PostConstruct method replaced " + member.label(plan.group.path())
                        + ", and so dropped the loaded data; allocate it in the constructor, or only where it is null");
            }
        }
    }
}
