package dev.cairn.session.internal.restart;

import dev.cairn.storage.internal.store.CellSource;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The loads from one checkpoint, which stays open so that nothing can take it away between them. */
final class Restart {
    private final CellSource source;

    /** Each with its arrays on rows, which no other object should have received too. */
    private final IdentityHashMap<Object, List<RowsTaken>> filled = new IdentityHashMap<>();

    private final Map<Class<?>, List<Object>> created = new HashMap<>();
    private boolean managedFilled;
    private boolean forgotten;

    /** So many cells of the array with this number. */
    record RowsTaken(int array, long cells) {}

    Restart(CellSource source) {
        this.source = source;
    }

    CellSource source() {
        return source;
    }

    Map<Object, List<RowsTaken>> filled() {
        return filled;
    }

    /** The objects that an earlier load made of each class. */
    Map<Class<?>, List<Object>> created() {
        return created;
    }

    /** Whether a load has filled all objects that were managed at its time. */
    boolean hasFilledManaged() {
        return managedFilled;
    }

    void noteFilledManaged() {
        managedFilled = true;
    }

    /** The objects have moved on, so the next load fills them again. */
    void forget() {
        filled.clear();
        created.clear();
        managedFilled = false;
        forgotten = true;
    }

    /** Whether {@link #forget} has been called since the last time that this was. */
    boolean takeForgotten() {
        boolean was = forgotten;
        forgotten = false;
        return was;
    }
}
