package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.Value;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The attributes of one object, by name: the values, and for the others the reason. */
record Attributes(Map<String, Value> values, Map<String, String> unreadable) {
    static Attributes of(Source source, Messages header) {
        Map<String, Value> values = new TreeMap<>();
        Map<String, String> unreadable = new TreeMap<>();
        StoredAttribute.forEach(source, header, attribute -> {
            String name = attribute.name();
            Refusal.damagedUnless(
                    !values.containsKey(name) && !unreadable.containsKey(name), "two attributes have one name");
            try {
                values.put(name, Refusal.checking(() -> ValueReader.read(source, attribute)));
            } catch (Refusal refusal) {
                unreadable.put(name, refusal.reason());
            }
        });
        return new Attributes(Collections.unmodifiableMap(values), Collections.unmodifiableMap(unreadable));
    }
}
