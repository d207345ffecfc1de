package dev.cairn.mapper.internal;

import dev.cairn.annotations.OnLoad;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Reflection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides what a load gives to attributes and per-piece values. */
final class ValueLoad {
    private ValueLoad() {}

    static void decide(FillPlan plan) {
        Map<String, Value> attributes = plan.group.attributes();
        for (ValueMember each : plan.mapping.attributes()) {
            if (each.onLoad() == OnLoad.RESTORE
                    || (plan.state == null && plan.mapping.type().isRecord())) {
                take(plan, each, attributes);
            } else {
                compare(plan, each, attributes);
            }
        }
        Set<String> perPiece = plan.group.perPiece();
        PieceRecord piece = plan.match.piece();
        for (ValueMember each : plan.mapping.perPiece()) {
            boolean stored = each.member().storedName(perPiece::contains) != null;
            if (stored && each.hasGenerators() && (piece == null || plan.match.isRepeat()) && reseed(plan, each)) {
                continue;
            }
            if (stored && (piece == null || (each.hasGenerators() && plan.match.isRepeat()))) {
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

    /** For a member that keeps the program's value. */
    private static void compare(FillPlan plan, ValueMember each, Map<String, Value> stored) {
        Member member = each.member();
        Adapter adapter = plan.adapter(member);
        String name = plan.find(member, stored::containsKey);
        if (name == null && each.onLoad() == OnLoad.MUST_MATCH && !member.nullable() && !plan.group.isImported()) {
            plan.missing(member);
        }
        if (name == null) {
            adapter.note(
                    "is not in the " + (plan.group.isImported() ? "file" : "checkpoint") + ", and keeps its value");
            return;
        }
        Value own = each.read(plan.holder(), plan.group.path());
        Value value = Objects.requireNonNull(stored.get(name));
        try {
            value = adapter.adapt(each.type(), value);
        } catch (SchemaException e) {
            if (each.onLoad() == OnLoad.MUST_MATCH) {
                throw e;
            }
        }
        String difference = own.equals(value)
                ? null
                : "is " + shown(own) + " in the program, but " + shown(value) + " in the checkpoint";
        if (difference != null && each.onLoad() == OnLoad.MUST_MATCH) {
            throw adapter.refuse(
                    difference + ", and must match; run with the stored value, or start in another directory");
        } else if (difference != null) {
            adapter.note(difference + ", and keeps the program's value");
        }
    }

    private static String shown(Value value) {
        String text = Arrays.deepToString(new Object[] {value.listed().toJava()});
        text = text.substring(1, text.length() - 1);
        return value instanceof Value.Scalar || value instanceof Value.Null ? text : Names.quote(text);
    }

    /** Gives the generators of an object that has no stored piece to itself a stream that nobody has had. */
    private static boolean reseed(FillPlan plan, ValueMember each) {
        Member member = each.member();
        long seed = new SplittableRandom(plan.match.seed()).nextLong()
                + member.name().hashCode();
        Object present = plan.present(member);
        Supplier<@Nullable Object> seeded =
                () -> GeneratorLoad.reseeded(present, member.type(), new SplittableRandom(seed));
        Object fresh = seeded.get();
        if (fresh != null) {
            plan.adapter(member).note("has no stored piece of its own, and starts a new stream");
            plan.values.add(new FillPlan.NewValue(each, seeded));
        }
        return fresh != null;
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
        if (plan.canAssign() || each.hasGenerators()) {
            if (member.type().isArray() && !InPlace.fits(plan.present(member), adapted)) {
                plan.replaceArray(member);
            }
            plan.values.add(new FillPlan.NewValue(each, () -> each.type().decodeOrNull(adapted)));
        } else if (!adapted.equals(each.read(Objects.requireNonNull(plan.state), plan.group.path()))) {
            throw plan.cannotAssign(member);
        }
    }
}
