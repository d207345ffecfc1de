package dev.cairn.mapper.internal;

import dev.cairn.api.InvalidStateException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks an object's constraints and its small {@code @Finite} values, before a commit and after a load. */
final class StateCheck {
    private static final int SHOWN = 10;

    private StateCheck() {}

    static void check(ClassMapping mapping, Object state, String group) {
        if (!mapping.constrained()
                && mapping.attributes().isEmpty()
                && mapping.perPiece().isEmpty()) {
            return;
        }
        List<String> problems = new ArrayList<>(Constraints.violations(mapping, state, group));
        checkFinite(mapping.attributes(), state, group, problems);
        checkFinite(mapping.perPiece(), state, group, problems);
        if (!problems.isEmpty()) {
            // The validator's order differs from run to run; ranks with one fault should give one message.
            throw new InvalidStateException(
                    problems.stream().sorted().limit(SHOWN).collect(Collectors.joining("; "))
                            + (problems.size() > SHOWN ? "; and " + (problems.size() - SHOWN) + " more" : ""));
        }
    }

    private static void checkFinite(List<ValueMember> members, Object state, String group, List<String> problems) {
        for (ValueMember each : members) {
            Fault fault =
                    each.member().finite() ? firstFault(each.read(state, group).listed()) : null;
            if (fault != null) {
                problems.add(each.member().label(group) + " must be finite, but is " + fault.value()
                        + (fault.place().isEmpty() ? "" : " at " + fault.place()));
            }
        }
    }

    private static @Nullable Fault firstFault(Value value) {
        if (value instanceof Value.Scalar scalar) {
            return fault(scalar.type(), scalar.bits());
        }
        if (value instanceof Value.Numbers numbers) {
            Slab slab = numbers.slab();
            return firstAmong(numbers.count(), i -> fault(numbers.type(), slab.bits(numbers.type(), i)));
        }
        if (value instanceof Value.Sequence sequence) {
            return firstAmong(
                    sequence.items().size(), i -> firstFault(sequence.items().get(i)));
        }
        if (value instanceof Value.Struct struct) {
            return firstAmong(struct.members(), name -> "." + name);
        }
        return value instanceof Value.Dictionary dictionary
                ? firstAmong(dictionary.entries(), key -> "[" + Names.quote(key) + "]")
                : null;
    }

    private static @Nullable Fault firstAmong(int count, IntFunction<@Nullable Fault> faults) {
        for (int i = 0; i < count; i++) {
            Fault fault = faults.apply(i);
            if (fault != null) {
                return fault.within("[" + i + "]");
            }
        }
        return null;
    }

    private static @Nullable Fault firstAmong(Map<String, Value> values, UnaryOperator<String> place) {
        for (Map.Entry<String, Value> entry : values.entrySet()) {
            Fault fault = firstFault(entry.getValue());
            if (fault != null) {
                return fault.within(place.apply(entry.getKey()));
            }
        }
        return null;
    }

    private static @Nullable Fault fault(ElementType type, long bits) {
        return type.isFinite(bits) ? null : new Fault("", type.box(bits));
    }

    private record Fault(String place, Object value) {
        Fault within(String outer) {
            return new Fault(outer + place, value);
        }
    }
}
