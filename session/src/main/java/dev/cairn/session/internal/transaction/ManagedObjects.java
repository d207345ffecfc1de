package dev.cairn.session.internal.transaction;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The objects of a session, by identity, in the order in which they were persisted. */
public final class ManagedObjects {
    private record Same(Object state) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Same that && state == that.state;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(state);
        }
    }

    private Set<Same> objects = new LinkedHashSet<>();
    private boolean inTransaction;
    private @Nullable Set<Same> beforeTransaction;

    /** The objects, with their groups, that the end of a transaction took away without the program's asking. */
    private final Map<Same, String> undone = new LinkedHashMap<>();

    public void add(Object state) {
        undone.remove(new Same(state));
        forChange().add(new Same(state));
    }

    public boolean contains(Object state) {
        return objects.contains(new Same(state));
    }

    public void remove(Object state) {
        undone.remove(new Same(state));
        forChange().remove(new Same(state));
    }

    /** A load's change, which no rollback takes back. */
    public void replace(Predicate<Object> old, List<Object> loaded) {
        for (Set<Same> set : beforeTransaction == null ? List.of(objects) : List.of(objects, beforeTransaction)) {
            set.removeIf(same -> old.test(same.state()));
            loaded.forEach(state -> set.add(new Same(state)));
        }
    }

    public List<Object> list() {
        return objects.stream().map(Same::state).toList();
    }

    private Set<Same> forChange() {
        if (inTransaction && beforeTransaction == null) {
            beforeTransaction = new LinkedHashSet<>(objects);
        }
        return objects;
    }

    public void begin() {
        inTransaction = true;
    }

    /** Keeps the changes since {@link #begin}. */
    public void commit() {
        undone.clear();
        end();
    }

    /** Drops the changes since {@link #begin}. {@code missed} gives the group of an object whose loss is a slip, or null. */
    public void rollback(Function<Object, @Nullable String> missed) {
        Set<Same> before = beforeTransaction;
        if (before != null) {
            for (Same same : objects) {
                String group = before.contains(same) ? null : missed.apply(same.state());
                if (group != null) {
                    undone.put(same, group);
                }
            }
            objects = before;
        }
        end();
    }

    /** The groups of the objects that {@link #rollback} noted, and that have been neither persisted nor removed since. */
    Set<String> undoneGroups() {
        return new TreeSet<>(undone.values());
    }

    private void end() {
        inTransaction = false;
        beforeTransaction = null;
    }
}
