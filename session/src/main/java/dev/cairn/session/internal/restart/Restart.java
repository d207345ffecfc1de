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
    private final OpenCheckpoint checkpoint;
    private final Set<Object> filled = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> loadedGroups = new HashSet<>();
    private final Map<Class<?>, List<Object>> created = new HashMap<>();

    Restart(OpenCheckpoint checkpoint) {
        this.checkpoint = checkpoint;
    }

    OpenCheckpoint checkpoint() {
        return checkpoint;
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
