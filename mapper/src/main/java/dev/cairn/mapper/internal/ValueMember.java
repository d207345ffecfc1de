package dev.cairn.mapper.internal;

import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Value;

/** An {@code @Attribute} or a {@code @PerPiece} value. */
record ValueMember(Member member, ValueType type) {
    /** Its present value, which may be {@link Value.Null} whether or not that is allowed. */
    Value read(Object state, String group) {
        try {
            return new ValueEncoder(member.label(group)).encode(type, member.get(state));
        } catch (ClassCastException e) {
            throw new MappingException(
                    member.label(group)
                            + " holds an element that is not of its declared type; remove the unchecked cast",
                    e);
        }
    }
}
