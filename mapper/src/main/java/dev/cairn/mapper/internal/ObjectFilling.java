package dev.cairn.mapper.internal;

import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.Value;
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

/** Plans the load of an object, and later carries out the assignments. */
final class ObjectFilling implements Filling {
    private final Load load;
    private final @Nullable Creator creator;
    private @Nullable Object applied;

    private ObjectFilling(Load load, @Nullable Creator creator) {
        this.load = load;
        this.creator = creator;
        // The arrays come last: nothing is allocated for an object whose other members do not fit.
        Map<String, Region> regions = RegionLoad.plan(load);
        if (creator != null && hasFinalArray(load.mapping)) {
            load.constructed = creator.construct(load.objects);
        }
        ValueLoad.plan(load);
        ArrayLoad.plan(load, regions);
    }

    private static boolean hasFinalArray(ClassMapping mapping) {
        return !mapping.type().isRecord()
                && mapping.arrays().stream().anyMatch(array -> array.member().isFinal());
    }

    static Filling into(ClassMapping mapping, Object state, StoredGroup group, Match match) {
        return new ObjectFilling(new Load(mapping, state, group, match), null);
    }

    static Filling creating(ClassMapping mapping, Creator creator, StoredGroup group, PieceRecord piece) {
        Load load = new Load(mapping, null, group, new Match(piece, 0, 1));
        Member id = mapping.id();
        if (id != null) {
            load.assign(id, creator.id(id, group.path()));
        }
        return new ObjectFilling(load, creator);
    }

    @Override
    public List<ArrayPiece> targets() {
        return Collections.unmodifiableList(load.targets);
    }

    @Override
    public boolean isOptional(ArrayPiece target) {
        return load.optionalPaths.contains(target.path());
    }

    @Override
    public List<String> notes() {
        return List.copyOf(load.notes);
    }

    @Override
    public List<Finding> findings() {
        return load.findings;
    }

    @Override
    public Map<String, String> leftOut() {
        return load.leftOut;
    }

    @Override
    public boolean hasPiece() {
        return load.match.piece() != null;
    }

    @Override
    public void givenArrays(BiConsumer<ArrayPiece, Object> visitor) {
        for (int target = 0; target < load.given.size(); target++) {
            Object array = load.given.get(target);
            if (array != null) {
                visitor.accept(load.targets.get(target), array);
            }
        }
    }

    @Override
    public Object apply(Set<Object> refilled) {
        // All values are built before any is set, so a record's constructor that throws leaves the members as they
        // were.
        Map<Field, @Nullable Object> members = new HashMap<>(load.objects);
        decode(load.mapping.attributes(), members);
        decode(load.mapping.perPiece(), members);
        Object state = creator == null
                ? Objects.requireNonNull(load.state)
                : Objects.requireNonNullElseGet(load.constructed, () -> creator.construct(members));
        boolean assignable = !load.mapping.type().isRecord();
        if (assignable) {
            members.forEach((field, value) -> set(field, state, value, refilled));
        }
        if (creator != null) {
            load.mapping.lifecycle().postConstruct(state);
            if (assignable) {
                checkArraysKept(state);
            }
        }
        applied = state;
        return state;
    }

    @Override
    public void finish() {
        Object state = Objects.requireNonNull(applied, "finish() comes after apply()");
        load.mapping.lifecycle().postLoad(state);
        StateCheck.check(load.mapping, state, load.group.path());
    }

    private void decode(List<ValueMember> members, Map<Field, @Nullable Object> decoded) {
        for (ValueMember each : members) {
            Value value = load.values.get(each.member().field());
            if (value != null) {
                decoded.put(each.member().field(), each.type().decodeOrNull(value));
            }
        }
    }

    private void set(Field field, Object state, @Nullable Object value, Set<Object> refilled) {
        // The order says what the bytes mean to the program, and is not in the file.
        if (value instanceof ByteBuffer loaded && Reflection.get(field, state) instanceof ByteBuffer replaced) {
            loaded.order(replaced.order());
        }
        boolean refills = load.values.containsKey(field)
                && Modifier.isFinal(field.getModifiers())
                && (creator == null || Aliases.exist(state, field));
        Reflection.set(field, state, refills ? InPlace.refill(Reflection.get(field, state), value, refilled) : value);
    }

    private void checkArraysKept(Object state) {
        for (ArrayMember array : load.mapping.arrays()) {
            Member member = array.member();
            Object loaded = load.objects.get(member.field());
            if (loaded != null && member.get(state) != loaded) {
                throw new MappingException("A @PostConstruct method replaced " + member.label(load.group.path())
                        + ", and so dropped the loaded data; allocate it in the constructor, or only where it is null");
            }
        }
    }
}
