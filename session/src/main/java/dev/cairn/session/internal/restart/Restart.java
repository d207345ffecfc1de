package dev.cairn.session.internal.restart;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The loads from one checkpoint, which stays open so that nothing can take it away between them. */
final class Restart {
    private final Source source;
    private final Set<Object> filled = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> loadedGroups = new HashSet<>();
    private final Map<Class<?>, List<Object>> created = new HashMap<>();

    Restart(Source source) {
        this.source = source;
    }

    Source source() {
        return source;
    }

    /** For any but the one load of an import. */
    OpenCheckpoint checkpoint() {
        return (OpenCheckpoint) source;
    }

    Set<Object> filled() {
        return filled;
    }

    Set<String> loadedGroups() {
        return loadedGroups;
    }

    /** The objects that an earlier load made of each class. */
    Map<Class<?>, List<Object>> created() {
        return created;
    }
}
