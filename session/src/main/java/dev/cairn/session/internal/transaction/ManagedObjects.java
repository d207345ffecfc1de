package dev.cairn.session.internal.transaction;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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

    public void add(Object state) {
        forChange().add(new Same(state));
    }

    public void remove(Object state) {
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

    /** Keeps or drops the changes since {@link #begin}. */
    public void end(boolean keep) {
        if (!keep && beforeTransaction != null) {
            objects = beforeTransaction;
        }
        inTransaction = false;
        beforeTransaction = null;
    }
}
