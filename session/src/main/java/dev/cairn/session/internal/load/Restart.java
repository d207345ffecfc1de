package dev.cairn.session.internal.load;

import dev.cairn.storage.internal.store.CellSource;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The loads from one checkpoint, which stays open so that nothing can take it away between them. */
final class Restart {
    final CellSource source;

    /** Each with its arrays on rows, which no other object should have received too. */
    final IdentityHashMap<Object, List<RowsTaken>> filled = new IdentityHashMap<>();

    /** The objects that an earlier load made of each class. */
    final Map<Class<?>, List<Object>> created = new HashMap<>();
    /** A load has filled all objects that were managed at its time. */
    boolean managedFilled;

    private boolean forgotten;

    /** So many cells of the array with this number. */
    record RowsTaken(int array, long cells) {}

    Restart(CellSource source) {
        this.source = source;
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
