package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the forms in which Cairn writes what HDF5 lacks: maps, lists of unlike items, and null or empty parts.
 * The rules are those of {@code ValueForm}, backwards. Where two values have one form, the commoner one comes back.
 */
final class CairnForms {
    private static final List<String> ENTRY = List.of("key", "value");
    private static final String FORM = "form";
    private static final Map<String, Value> MARKERS =
            Map.of("null", new Value.Null(), "[]", new Value.Sequence(List.of()), "{}", new Value.Dictionary(Map.of()));

    private CairnForms() {}

    /** At the top, null and the empty list and map have forms of their own, and only the empty record is a marker. */
    static Value attribute(StoredType type, Value value) {
        return value instanceof Value.Text && part(type, value) instanceof Value.Dictionary
                ? new Value.Struct(Map.of())
                : value;
    }

    /** A value inside another. */
    static Value part(StoredType type, Value value) {
        return type instanceof StoredType.FixedText fixed
                        && fixed.padding() == StoredType.FixedText.NULL_PADDED
                        && value instanceof Value.Text text
                        && text.text().length() == fixed.bytes()
                ? MARKERS.getOrDefault(text.text(), value)
                : value;
    }

    /** The items along the last axis of an array. */
    static Value list(StoredType type, List<Value> items) {
        if (items.isEmpty()) {
            boolean ofEntries = type instanceof StoredType.Compound compound
                    && compound.members().stream()
                            .map(StoredType.Member::name)
                            .toList()
                            .equals(ENTRY);
            return ofEntries ? new Value.Dictionary(Map.of()) : new Value.Sequence(items);
        }
        // Cairn never mixes markers with texts of a fixed length.
        if (items.stream().allMatch(item -> item instanceof Value.Text && !(part(type, item) instanceof Value.Text))) {
            return new Value.Sequence(
                    items.stream().map(item -> part(type, item)).toList());
        }
        return mapOrList(items);
    }

    static Value compound(Map<String, Value> members) {
        List<String> names = List.copyOf(members.keySet());
        List<Value> values = List.copyOf(members.values());
        // One item cannot differ from the others.
        if (names.size() > 1 && areNumerals(names)) {
            return mapOrList(values);
        }
        if (names.size() > 2
                && names.get(0).equals(FORM)
                && areNumerals(names.subList(1, names.size()))
                && values.get(0) instanceof Value.Numbers forms
                && forms.type() == ElementType.INT) {
            List<Value> items = merge(forms, values.subList(1, values.size()));
            if (items != null) {
                return mapOrList(items);
            }
        }
        return new Value.Struct(members);
    }

    private static boolean areNumerals(List<String> names) {
        return IntStream.range(0, names.size()).allMatch(i -> names.get(i).equals(Integer.toString(i)));
    }

    private static Value mapOrList(List<Value> items) {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (Value item : items) {
            if (!(item instanceof Value.Struct entry
                    && List.copyOf(entry.members().keySet()).equals(ENTRY)
                    && entry.members().get("key") instanceof Value.Text key
                    && entries.put(key.text(), entry.members().get("value")) == null)) {
                return new Value.Sequence(items);
            }
        }
        return new Value.Dictionary(entries);
    }

    /** Puts a list that was sorted by form back in order, or returns null if the members are no such list. */
    private static @Nullable List<Value> merge(Value.Numbers forms, List<Value> groups) {
        List<Iterator<Value>> sources = groups.stream().map(CairnForms::itemsOf).toList();
        List<Value> items = new ArrayList<>();
        for (Value each : forms.items()) {
            int form = (int) ((Value.Scalar) each).bits();
            if (form < 0 || form >= sources.size() || !sources.get(form).hasNext()) {
                return null;
            }
            items.add(sources.get(form).next());
        }
        return sources.stream().anyMatch(Iterator::hasNext) ? null : items;
    }

    private static Iterator<Value> itemsOf(Value group) {
        if (group instanceof Value.Numbers numbers) {
            return numbers.items().iterator();
        }
        if (group instanceof Value.Dictionary map) {
            return map.entries().entrySet().stream().map(CairnForms::entry).iterator();
        }
        return (group instanceof Value.Sequence sequence ? sequence.items() : List.of(group)).iterator();
    }

    private static Value entry(Map.Entry<String, Value> entry) {
        Map<String, Value> members = new LinkedHashMap<>();
        members.put("key", new Value.Text(entry.getKey()));
        members.put("value", entry.getValue());
        return new Value.Struct(members);
    }
}
