package dev.cairn.mapper.internal;

import dev.cairn.annotations.PostLoad;
import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Finding;
import jakarta.annotation.PostConstruct;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The load of one object. Until {@link #apply} no member of a managed object is assigned, so it can be dropped. */
public final class Filling {
    private final FillPlan plan;
    private final @Nullable Creator creator;
    private @Nullable Object applied;

    Filling(FillPlan plan, @Nullable Creator creator) {
        this.plan = plan;
        this.creator = creator;
        Member id = plan.mapping.id();
        if (creator != null && id != null) {
            plan.assign(id, creator.id(id, plan.group.path()));
        }
        // The arrays come last: nothing is allocated for an object whose other members do not fit.
        Map<String, Region> regions = RegionLoad.decide(plan);
        if (creator != null && hasFinalArray(plan.mapping)) {
            plan.constructed = creator.construct(plan.objects);
        }
        ValueLoad.decide(plan);
        ArrayLoad.decide(plan, regions);
    }

    private static boolean hasFinalArray(ClassMapping mapping) {
        return !mapping.type().isRecord()
                && mapping.arrays().stream().anyMatch(array -> array.member().isFinal());
    }

    /** The arrays to fill, each with its stored path and the member's own element type. */
    public List<ArrayPiece> targets() {
        return Collections.unmodifiableList(plan.targets);
    }

    /** Whether a target is {@code @Nullable}, and so keeps its values if a checkpoint lacks it. */
    public boolean isOptional(ArrayPiece target) {
        return plan.optionalPaths.contains(target.path());
    }

    /** What was renamed, widened or the like: one sentence each, the same for all pieces and ids of a class. */
    public List<String> notes() {
        return List.copyOf(plan.notes);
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
        Map<Field, @Nullable Object> members = new HashMap<>(plan.objects);
        plan.values.forEach((field, value) -> members.put(field, value.get()));
        Object state = creator == null
                ? Objects.requireNonNull(plan.state)
                : Objects.requireNonNullElseGet(plan.constructed, () -> creator.construct(members));
        boolean assignable = !plan.mapping.type().isRecord();
        if (assignable) {
            members.forEach((field, value) -> set(field, state, value, refilled));
        }
        if (creator != null) {
            plan.mapping.lifecycle().run(PostConstruct.class, state);
            if (assignable) {
                checkArraysKept(state);
            }
        }
        applied = state;
        return state;
    }

    /** Once all objects are applied: runs {@code @PostLoad}, then checks the constraints and the small finite values. */
    public void finish() {
        Object state = Objects.requireNonNull(applied, "finish() comes after apply()");
        plan.mapping.lifecycle().run(PostLoad.class, state);
        StateCheck.check(plan.mapping, state, plan.group.path());
    }

    private void set(Field field, Object state, @Nullable Object value, Set<Object> refilled) {
        // The order says what the bytes mean to the program, and is not in the file.
        if (value instanceof ByteBuffer loaded && Reflection.get(field, state) instanceof ByteBuffer replaced) {
            loaded.order(replaced.order());
        }
        boolean refills = plan.values.containsKey(field)
                && Modifier.isFinal(field.getModifiers())
                && (creator == null || Aliases.exist(state, field));
        Reflection.set(field, state, refills ? InPlace.refill(Reflection.get(field, state), value, refilled) : value);
    }

    private void checkArraysKept(Object state) {
        for (ArrayMember array : plan.mapping.arrays()) {
            Member member = array.member();
            Object loaded = plan.objects.get(member.field());
            if (loaded != null && member.get(state) != loaded) {
                throw new MappingException("A @PostConstruct method replaced " + member.label(plan.group.path())
                        + ", and so dropped the loaded data; allocate it in the constructor, or only where it is null");
            }
        }
    }
}
