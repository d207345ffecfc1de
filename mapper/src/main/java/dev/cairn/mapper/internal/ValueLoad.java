package dev.cairn.mapper.internal;

import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Decides what a load gives to attributes and per-piece values. */
final class ValueLoad {
    private ValueLoad() {}

    static void decide(FillPlan plan) {
        Map<String, Value> attributes = plan.group.attributes();
        plan.mapping.attributes().forEach(each -> take(plan, each, attributes));
        Set<String> perPiece = plan.group.perPiece();
        PieceRecord piece = plan.match.piece();
        for (ValueMember each : plan.mapping.perPiece()) {
            if (piece == null && each.member().storedName(perPiece::contains) != null) {
                unmatched(plan, each.member());
            } else {
                take(plan, each, piece == null ? Map.of() : piece.values());
            }
        }
        leaveOut(plan, "attribute", attributes.keySet(), plan.mapping.attributes());
        leaveOut(plan, "per-piece value", perPiece, plan.mapping.perPiece());
    }

    private static void leaveOut(FillPlan plan, String kind, Set<String> stored, List<ValueMember> members) {
        plan.leaveOut(kind, stored, members, each -> each.member().storedName(stored::contains));
    }

    private static void unmatched(FillPlan plan, Member member) {
        if (!member.nullable()) {
            throw plan.refuse(
                    member,
                    "belongs to one piece, but no stored piece matches this object; restart with the same"
                            + " pieces, create them with load(" + Reflection.nameOf(plan.mapping.type())
                            + ".class), or mark it @Nullable");
        }
        plan.adapter(member).keep("has no matching stored piece");
    }

    private static void take(FillPlan plan, ValueMember each, Map<String, Value> stored) {
        Member member = each.member();
        String name = plan.find(member, stored::containsKey);
        Value value = name == null ? null : stored.get(name);
        if (value == null && plan.group.isImported() && plan.state != null) {
            // Initial conditions seldom come with a step or a seed.
            plan.checkReadable(member);
            plan.adapter(member).note("is not in the file, and keeps its value");
            return;
        }
        if (value == null) {
            plan.missing(member);
            return;
        }
        Value adapted = plan.adapter(member).adapt(each.type(), value);
        if (adapted instanceof Value.Null) {
            plan.checkNullable(member);
        }
        if (plan.canAssign()) {
            if (member.type().isArray() && !InPlace.fits(plan.present(member), adapted)) {
                plan.replaceArray(member);
            }
            plan.values.put(member.field(), () -> each.type().decodeOrNull(adapted));
        } else if (!adapted.equals(each.read(Objects.requireNonNull(plan.state), plan.group.path()))) {
            throw plan.cannotAssign(member);
        }
    }
}
