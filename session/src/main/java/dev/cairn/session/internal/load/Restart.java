package dev.cairn.session.internal.load;

import dev.cairn.api.internal.Heartbeat;
import dev.cairn.storage.internal.store.CellSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The loads from one checkpoint, which stays open so that nothing can take it away between them. */
final class Restart {
    final CellSource source;

    /** The filled objects, each with its arrays on rows, which no other object should have received too. */
    private final IdentityHashMap<Object, List<RowsTaken>> filled = new IdentityHashMap<>();

    /** Those that are not in that map yet. Most restarts have one load, and never look. */
    private final List<Object> lastFilled = new ArrayList<>();

    private final List<List<RowsTaken>> lastRows = new ArrayList<>();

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

    void addFilled(List<Object> objects, List<List<RowsTaken>> rows) {
        lastFilled.addAll(objects);
        lastRows.addAll(rows);
    }

    int filledCount() {
        return filled().size();
    }

    /** Null for an object that no load has filled. */
    @Nullable
    List<RowsTaken> rowsOf(Object state) {
        return filled().isEmpty() ? null : filled.get(state);
    }

    private IdentityHashMap<Object, List<RowsTaken>> filled() {
        for (int number = 0; number < lastFilled.size(); number++) {
            Heartbeat.count(number);
            filled.put(lastFilled.get(number), lastRows.get(number));
        }
        lastFilled.clear();
        lastRows.clear();
        return filled;
    }

    /** The objects have moved on, so the next load fills them again. */
    void forget() {
        filled.clear();
        lastFilled.clear();
        lastRows.clear();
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
