package dev.cairn.mapper.internal;

import dev.cairn.api.Slip;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record within a small value. It is read by its fields, so that no accessor runs. */
final class RecordType implements ValueType {
    private record Component(Field field, String label, boolean nullable, ValueType type) {}

    private final Constructor<?> constructor;
    private final Map<String, Component> components = new LinkedHashMap<>();

    RecordType(Constructor<?> constructor) {
        this.constructor = constructor;
    }

    /** Components are added afterwards, as one may be of this very type. */
    void add(Field field, ValueType type) {
        components.put(
                field.getName(), new Component(field, Reflection.nameOf(field), Reflection.isNullable(field), type));
    }

    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        Object record = constructor.getDeclaringClass().cast(value);
        return encoder.nested(() -> {
            Map<String, Value> members = new LinkedHashMap<>();
            components.forEach((name, component) -> {
                encoder.spend(name.length());
                members.put(name, encoder.encode(component.type(), Reflection.get(component.field(), record)));
            });
            return new Value.Struct(members);
        });
    }

    @Override
    public Value adapt(Value stored, Adapter adapter) {
        if (!(stored instanceof Value.Struct struct)) {
            throw adapter.mismatch(stored, this);
        }
        Map<String, Value> members = new LinkedHashMap<>();
        components.forEach((name, component) -> {
            Value member = struct.members().get(name);
            Adapter inner = adapter.in(component.label());
            members.put(name, member == null ? absent(component, inner) : inner.adapt(component.type(), member));
        });
        for (String name : struct.members().keySet()) {
            if (!components.containsKey(name)) {
                adapter.in(this + "." + name)
                        .slip(
                                Slip.DROPPED_STATE,
                                "is stored, but is no longer a component, and was left out",
                                "Give the record that component again");
            }
        }
        return new Value.Struct(members);
    }

    private static Value absent(Component component, Adapter adapter) {
        if (!component.nullable()) {
            throw adapter.refuse("is not in the checkpoint; mark a new component @Nullable");
        }
        adapter.note("is not in the checkpoint, and was left at its default");
        return component.type() instanceof ScalarType scalar && scalar.isPrimitive()
                ? new Value.Scalar(scalar.element(), 0)
                : new Value.Null();
    }

    @Override
    public Object decode(Value value) {
        Map<String, Value> members = ((Value.Struct) value).members();
        List<@Nullable Object> arguments = new ArrayList<>();
        components.forEach((name, component) ->
                arguments.add(component.type().decodeOrNull(Objects.requireNonNull(members.get(name)))));
        return Reflection.construct(constructor, arguments.toArray());
    }

    @Override
    public String toString() {
        return constructor.getDeclaringClass().getSimpleName();
    }
}
