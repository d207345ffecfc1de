package dev.cairn.mapper.internal;

import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Names;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a class maps to its group.
 *
 * @param path {@code /name}
 * @param regions the decompositions, in order of name
 * @param constrained it has Bean Validation annotations
 */
record ClassMapping(
        Class<?> type,
        String path,
        @Nullable Member id,
        List<Member> regions,
        List<ArrayMember> arrays,
        List<ValueMember> attributes,
        List<ValueMember> perPiece,
        Lifecycle lifecycle,
        References references,
        boolean constrained) {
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
        return id == null ? group.equals(path) : group.startsWith(path) && group.lastIndexOf('/') == path.length();
    }

    /** Whether a commit keeps nothing of the objects, unless they consist of an id and regions alone. */
    boolean storesNothing() {
        return arrays.isEmpty()
                && attributes.isEmpty()
                && perPiece.isEmpty()
                && ((id == null && regions.isEmpty())
                        || References.unmappedFields(type).findAny().isPresent());
    }

    /** The members that have a name in the file. */
    Stream<Member> storedMembers() {
        return Stream.concat(
                arrays.stream().map(ArrayMember::member),
                Stream.concat(attributes.stream(), perPiece.stream()).map(ValueMember::member));
    }
}
