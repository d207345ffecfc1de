package dev.cairn.mapper.internal;

import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Decides what a load gives to attributes and per-piece values. */
final class ValueLoad {
    private ValueLoad() {}

    static void plan(Load load) {
        Map<String, Value> attributes = load.group.attributes();
        load.mapping.attributes().forEach(each -> take(load, each, attributes));
        Set<String> perPiece = load.group.perPiece();
        PieceRecord piece = load.match.piece();
        for (ValueMember each : load.mapping.perPiece()) {
            if (piece == null && each.member().storedName(perPiece::contains) != null) {
                unmatched(load, each.member());
            } else {
                take(load, each, piece == null ? Map.of() : piece.values());
            }
        }
        load.leaveOut(
                "attribute",
                attributes.keySet(),
                load.mapping.attributes(),
                each -> each.member().storedName(attributes::containsKey));
        load.leaveOut(
                "per-piece value",
                perPiece,
                load.mapping.perPiece(),
                each -> each.member().storedName(perPiece::contains));
    }

    private static void unmatched(Load load, Member member) {
        if (!member.nullable()) {
            throw load.adapter(member)
                    .refuse("belongs to one piece, but no stored piece matches this object; restart with the same"
                            + " pieces, create them with load(" + Reflection.nameOf(load.mapping.type())
                            + ".class), or mark it @Nullable");
        }
        load.adapter(member).keep("has no matching stored piece");
    }

    private static void take(Load load, ValueMember each, Map<String, Value> stored) {
        Member member = each.member();
        String name = load.find(member, stored::containsKey);
        Value value = name == null ? null : stored.get(name);
        if (value == null && load.group.isImported() && load.state != null) {
            // Initial conditions seldom come with a step or a seed.
            load.checkReadable(member);
            load.adapter(member).note("is not in the file, and keeps its value");
            return;
        }
        if (value == null) {
            load.missing(member);
            return;
        }
        Value adapted = load.adapter(member).adapt(each.type(), value);
        if (adapted instanceof Value.Null) {
            load.checkNullable(member);
        }
        if (load.canAssign()) {
            if (member.type().isArray() && !InPlace.fits(load.present(member), adapted)) {
                load.replaceArray(member);
            }
            load.values.put(member.field(), adapted);
        } else if (!adapted.equals(each.read(Objects.requireNonNull(load.state), load.group.path()))) {
            throw load.cannotAssign(member);
        }
    }
}
