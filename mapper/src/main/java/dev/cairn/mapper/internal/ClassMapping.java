package dev.cairn.mapper.internal;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a class maps to its group.
 *
 * @param path {@code /name}
 * @param regions the decompositions, in order of name
 * @param constrained it has Bean Validation annotations
 * @param marks what each piece records of its class, beside its per-piece values
 */
record ClassMapping(
        Class<?> type,
        String path,
        @Nullable Member id,
        List<Member> regions,
        List<ArrayMember> arrays,
        List<TableMember> tables,
        Map<Field, RouteMethod> routes,
        List<ValueMember> attributes,
        List<ValueMember> perPiece,
        Lifecycle lifecycle,
        References references,
        boolean constrained,
        Map<String, Value> marks) {
    /** Stands for any id in a text about the whole class. */
    static final String ANY_ID = "/<id>";

    String classGroup() {
        return id == null ? path : path + ANY_ID;
    }

    String groupOf(Object state) {
        if (id == null) {
            return path;
        }
        Object value = id.get(state);
        if (value == null) {
            throw new MappingException(id.label() + " is null, but an @Id names the group; give it a value");
        }
        return path + "/"
                + (value instanceof String text ? Names.segment(text, "In " + id.label() + ", the id") : value);
    }

    /** Whether a path is that of a group of this class. */
    boolean holds(String group) {
        return holds(path, id != null, group);
    }

    static boolean holds(String path, boolean hasId, String group) {
        return !hasId ? group.equals(path) : group.startsWith(path) && group.lastIndexOf('/') == path.length();
    }

    /** Whether a commit keeps nothing of the objects, unless they consist of an id and regions alone. */
    boolean storesNothing() {
        return arrays.isEmpty()
                && tables.isEmpty()
                && attributes.isEmpty()
                && perPiece.isEmpty()
                && ((id == null && regions.isEmpty())
                        || References.unmappedFields(type).findAny().isPresent());
    }

    /** The members that have a name in the file. */
    Stream<Member> storedMembers() {
        return Stream.of(
                        arrays.stream().map(ArrayMember::member),
                        tables.stream().map(TableMember::member),
                        Stream.concat(attributes.stream(), perPiece.stream()).map(ValueMember::member))
                .flatMap(members -> members);
    }

    boolean isBinding() {
        return type == Binding.class;
    }

    /** The topmost class that has the group name of this one. */
    static Class<?> founderOf(Class<?> type) {
        Checkpointed group = type.getAnnotation(Checkpointed.class);
        return Reflection.hierarchy(type).stream()
                .filter(each -> group.equals(each.getAnnotation(Checkpointed.class)))
                .findFirst()
                .orElseThrow();
    }
}
