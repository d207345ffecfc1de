package dev.cairn.mapper.internal;

import dev.cairn.api.CairnException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the load of one object draws on, and what it has decided so far. */
final class FillPlan {
    final ClassMapping mapping;
    final StoredGroup group;
    final Match match;

    /** Null if the object is to be created. */
    final @Nullable Object state;

    /** Null if the object exists. */
    final @Nullable Creator creator;

    /** An object to be created that was constructed early, because the load needs to see what its constructor gives it. */
    @Nullable
    Object constructed;

    /** The new regions and arrays. A member that is in neither map keeps its value. */
    final Map<Field, @Nullable Object> objects = new HashMap<>();

    /** The new small values, adapted but not yet built, as that runs the constructors of records. */
    final List<NewValue> values = new ArrayList<>();

    final List<TableLoad> tables = new ArrayList<>();

    final List<ArrayPiece> targets = new ArrayList<>();
    final List<String> optionalPaths = new ArrayList<>();
    final Set<String> notes = new LinkedHashSet<>();
    final List<Finding> findings = new ArrayList<>();
    final Map<String, String> leftOut = new TreeMap<>();

    /** For each target, the program's own array, or null if the load allocates one. */
    final List<@Nullable Object> given = new ArrayList<>();

    record NewValue(ValueMember member, Supplier<@Nullable Object> value) {}

    FillPlan(ClassMapping mapping, @Nullable Object state, @Nullable Creator creator, StoredGroup group, Match match) {
        this.creator = creator;
        this.mapping = mapping;
        this.state = state;
        this.group = group;
        this.match = match;
    }

    /** The object, which is constructed now if it is to be created. Its id and regions must have been decided. */
    Object holder() {
        if (state == null && constructed == null) {
            constructed = Objects.requireNonNull(creator).construct(objects);
        }
        return Objects.requireNonNull(state == null ? constructed : state);
    }

    /** Whether a load is to send these rows to their owners. */
    boolean routes(Member rows) {
        return match.moved() && mapping.routes().containsKey(rows.field());
    }

    Adapter adapter(Member member) {
        return new Adapter(member, "", this);
    }

    SchemaException refuse(Member member, String predicate) {
        return adapter(member).refuse(predicate);
    }

    /** Whether members can be assigned: not those of a record that exists, nor what is bound by reference. */
    boolean canAssign() {
        return state == null
                || !(mapping.type().isRecord()
                        || (mapping.isBinding() && mapping.attributes().isEmpty()));
    }

    @Nullable
    Object present(Member member) {
        Object holder =
                state == null && member.isFinal() && constructed != null && Aliases.exist(constructed, member.field())
                        ? constructed
                        : state;
        return holder == null ? null : member.get(holder);
    }

    /** Notes that a member gets another array than the one that it holds. */
    void replaceArray(Member member) {
        if (member.isFinal() && canAssign() && present(member) != null) {
            adapter(member)
                    .slip(
                            Slip.REPLACED_ARRAY,
                            "is final, but its array does not fit what is stored, so the load replaces it, and other references to it go stale",
                            "Allocate it with the stored length, or remove the final modifier and renew such references in a @PostLoad method");
        }
    }

    /** Plans to set a region or an array. */
    void assign(Member member, @Nullable Object value) {
        if (canAssign()) {
            objects.put(member.field(), value);
        } else if (mapping.isBinding() && value instanceof Rows rows && present(member) instanceof Rows bound) {
            if (rows.count() != bound.count()) {
                throw refuse(
                        member,
                        "has " + bound.count() + " rows, but " + rows.count()
                                + " of the checkpoint fall to it, and a bound array cannot"
                                + " change; keep rows whose number changes in a @Checkpointed class, or in a bound table");
            }
        } else if (!Objects.equals(value, present(member))) {
            throw cannotAssign(member);
        }
    }

    CairnException cannotAssign(Member member) {
        if (mapping.isBinding()) {
            ArrayDescription stored = group.table().apply(member.name()).columns().values().stream()
                    .findFirst()
                    .orElse(null);
            return refuse(
                    member,
                    "cannot take what is stored"
                            + (stored == null
                                    ? ""
                                    : ", where " + stored.path() + " has the shape " + Arrays.toString(stored.shape()))
                            + ", and a load cannot replace it; bind one that can be changed, and has that size");
        }
        return new MappingException(member.label(group.path())
                + " differs from what is stored, but a record cannot change; create it with load("
                + Reflection.nameOf(mapping.type()) + ".class), or make it a class");
    }

    /** The name under which a member is stored, if it is. */
    @Nullable
    String find(Member member, Predicate<String> stored) {
        String name = member.storedName(stored);
        if (name != null) {
            noteName(member, name);
        }
        return name;
    }

    void noteName(Member member, String stored) {
        if (!stored.equals(member.name())) {
            adapter(member).note("was loaded from its former name " + Names.quote(stored));
        }
    }

    /** Deals with a member that the checkpoint lacks. */
    void missing(Member member) {
        checkReadable(member);
        if (mapping.isBinding()) {
            throw refuse(
                    member,
                    "is not in the " + (group.isImported() ? "file" : "checkpoint")
                            + "; check the path, or bind new state after the load");
        }
        if (group.isImported() && !member.nullable()) {
            throw refuse(
                    member,
                    "is not in the file; add it there, mark it @Nullable, or persist this object after the import. If it is at another path, say which with ImportOptions.map");
        }
        if (member.nullable()) {
            adapter(member).keep("is not in the checkpoint");
            return;
        }
        boolean noGroup = group.pieceCount() == 0
                && group.arrays().isEmpty()
                && group.tables().isEmpty()
                && group.attributes().isEmpty();
        throw refuse(
                member,
                noGroup
                        ? "is not in the checkpoint, which has no group " + group.path()
                                + "; check the name and the id, or persist a new object after the load"
                        : "is not in the checkpoint; mark a new member @Nullable, or give its old name as formerly");
    }

    /** What an imported file has, but cannot give, must not pass for absent. */
    void checkReadable(Member member) {
        Map<String, String> reasons = Objects.requireNonNullElse(group.unreadable(), Map.of());
        String name = member.storedName(reasons::containsKey);
        if (name != null) {
            throw refuse(member, "cannot be read: " + reasons.get(name));
        }
    }

    void checkNullable(Member member) {
        if (!member.nullable()) {
            throw refuse(member, "is stored as null; mark it @Nullable");
        }
    }

    /** Notes the stored names that no member takes. */
    <M> void leaveOut(String kind, Set<String> stored, List<M> members, Function<M, @Nullable String> taken) {
        if (stored.isEmpty()) {
            return;
        }
        Set<String> left = new HashSet<>(stored);
        members.forEach(member -> left.remove(taken.apply(member)));
        for (String name : left) {
            leftOut.put(
                    name,
                    "The stored " + kind + " " + mapping.classGroup() + "/" + name + " has no member in "
                            + Reflection.nameOf(mapping.type()) + ", and was left out");
        }
    }
}
