package dev.cairn.mapper.internal;

import dev.cairn.annotations.OnLoad;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.TypeRules;
import java.util.stream.Stream;

/** An {@code @Attribute} or a {@code @PerPiece} value. */
record ValueMember(Member member, ValueType type, OnLoad onLoad, boolean hasGenerators) {
    /** Empty if its type cannot be stored, which is then among the mistakes. */
    static Stream<ValueMember> of(Member member, OnLoad onLoad, TypeRules rules, Mistakes mistakes) {
        ValueTypes types = new ValueTypes(member.label(), rules, mistakes);
        ValueType type = types.of(member.declared(), member.label());
        if (type != null) {
            member.checkFinite(types.sawFloating, mistakes);
        }
        return type == null ? Stream.empty() : Stream.of(new ValueMember(member, type, onLoad, types.sawGenerator));
    }

    /** Its present value, which may be {@link Value.Null} whether or not that is allowed. */
    Value read(Object state, String group) {
        try {
            return new ValueEncoder(member.label(group), member.isFinal()).encode(type, member.get(state));
        } catch (ClassCastException e) {
            throw new MappingException(
                    member.label(group)
                            + " holds an element that is not of its declared type; remove the unchecked cast",
                    e);
        }
    }
}
