package dev.cairn.mapper.internal;

import dev.cairn.api.SchemaException;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;

/**
 * Fits a stored value to a member.
 *
 * @param component the record component within the member that is being adapted; empty for the member itself
 */
record Adapter(Member member, String component, FillPlan plan) {
    Value adapt(ValueType type, Value stored) {
        if (!(stored instanceof Value.Null)) {
            return type.adapt(plan.group.isImported() ? ForeignValues.fit(type, stored) : stored, this);
        }
        if (type.isPrimitive()) {
            throw mismatch(stored, type);
        }
        return stored;
    }

    Adapter in(String name) {
        return new Adapter(member, name, plan);
    }

    void note(String predicate) {
        plan.notes.add(subject(member.label()) + " " + predicate + ".");
    }

    void slip(Slip slip, String predicate, String remedy) {
        plan.findings.add(new Finding(
                slip, plan.group.path() + "/" + member.name(), subject(member.label()) + " " + predicate, remedy));
    }

    /** Notes why the member keeps its value. That is a slip unless the value is still its default, which the session knows. */
    void keep(String reason) {
        slip(Slip.MIXED_STATE, reason, "Load into new objects, or reset the member in a @PostLoad method");
    }

    SchemaException refuse(String predicate) {
        return new SchemaException(subject(member.label(plan.group.path())) + " " + predicate);
    }

    /** Checks that no value of the stored type can lose precision. */
    void widen(ElementType stored, ElementType declared) {
        if (!stored.fitsIn(declared)) {
            throw refuse("is stored as " + stored + ", and not every " + stored + " is exactly a value of type "
                    + declared + "; declare it as " + stored);
        }
        if (stored != declared) {
            note("was widened from " + stored + " to " + declared);
        }
    }

    SchemaException mismatch(Value stored, ValueType type) {
        return refuse("is stored as " + kind(stored) + ", which does not load as " + type
                + "; declare it as it was stored, or give the new member another name");
    }

    private String subject(String label) {
        return component.isEmpty() ? label : component + " in " + label;
    }

    private static String kind(Value value) {
        if (value instanceof Value.Scalar scalar) {
            return scalar.type().toString();
        }
        if (value instanceof Value.Numbers numbers) {
            return "a list of " + numbers.type();
        }
        if (value instanceof Value.Text text) {
            return "the text " + Names.quote(text.text());
        }
        if (value instanceof Value.Sequence) {
            return "a list";
        }
        if (value instanceof Value.Struct) {
            return "a record";
        }
        return value instanceof Value.Dictionary ? "a map" : "null";
    }
}
