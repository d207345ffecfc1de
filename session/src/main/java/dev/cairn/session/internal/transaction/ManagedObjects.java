package dev.cairn.session.internal.transaction;

import dev.cairn.api.Slip;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.mapper.internal.Binding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /** A persist or a remove that the end of a transaction took back without the program's asking. */
    private record Undone(String group, boolean wasPersist, boolean byFailure) {}

    private final Map<Same, Undone> undone = new LinkedHashMap<>();
    /** The objects that were persisted since then, and may stand in for those that were lost. */
    private final Set<Same> successors = new HashSet<>();

    /** Made when it is needed. It is dropped whenever the set changes at large, or a supplier may give another array. */
    private @Nullable BindingIndex index;

    public void add(Object state) {
        if (!undone.isEmpty()) {
            undone.remove(new Same(state));
        }
        if (!undone.isEmpty()) {
            successors.add(new Same(state));
        }
        if (forChange().add(new Same(state)) && index != null && state instanceof Binding binding) {
            index.add(binding);
        }
    }

    /** Adds a binding in place of those that it replaces. */
    public void bind(Binding binding) {
        index().replacedBy(binding).forEach(this::remove);
        undone.keySet().removeIf(same -> same.state() instanceof Binding lost && binding.replaces(lost));
        add(binding);
    }

    private BindingIndex index() {
        if (index == null) {
            index = new BindingIndex();
            for (Same same : objects) {
                if (same.state() instanceof Binding binding) {
                    index.add(binding);
                }
            }
        }
        return index;
    }

    public boolean contains(Object state) {
        return objects.contains(new Same(state));
    }

    public void remove(Object state) {
        if (!(state instanceof Binding) && !contains(state)) {
            index().holding(state).forEach(this::remove);
        }
        undone.remove(new Same(state));
        if (forChange().remove(new Same(state)) && index != null && state instanceof Binding binding) {
            index.remove(binding);
        }
    }

    /** A load's change, which no rollback takes back. */
    public void replace(Predicate<Object> old, List<Object> loaded) {
        index = null;
        for (Set<Same> set : beforeTransaction == null ? List.of(objects) : List.of(objects, beforeTransaction)) {
            set.removeIf(same -> old.test(same.state()));
            loaded.forEach(state -> set.add(new Same(state)));
        }
    }

    public List<Object> list() {
        index = null;
        List<Object> states = new ArrayList<>(objects.size());
        for (Same same : objects) {
            Heartbeat.count(states.size());
            states.add(same.state());
        }
        return states;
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
        successors.clear();
        end();
    }

    /**
     * Drops the changes since {@link #begin}.
     *
     * @param missed tells the objects whose persist or remove the program would not expect to be undone
     * @param byFailure false if the program asked for it
     */
    public void rollback(Predicate<Object> missed, Function<Object, String> groupOf, boolean byFailure) {
        Set<Same> before = beforeTransaction;
        if (before != null) {
            Stream.concat(objects.stream(), byFailure ? before.stream() : Stream.empty())
                    .filter(same -> objects.contains(same) != before.contains(same) && missed.test(same.state()))
                    .forEach(same -> undone.put(
                            same, new Undone(groupOf.apply(same.state()), objects.contains(same), byFailure)));
            objects = before;
            successors.clear();
        }
        end();
    }

    /** A load has gone back to before the failed transactions, so their changes are rightly gone. */
    public void wentBack() {
        undone.values().removeIf(Undone::byFailure);
    }

    /** Whether the open transaction has persisted an object. */
    public boolean hasNewObjects() {
        return beforeTransaction != null && !beforeTransaction.containsAll(objects);
    }

    /** The changes that {@link #rollback} noted, and that the program has not made again. */
    List<Finding> undoneChanges(Function<Object, String> groupOf) {
        if (undone.isEmpty()) {
            return List.of();
        }
        Set<String> renewed = successors.stream()
                .filter(objects::contains)
                .map(same -> groupOf.apply(same.state()))
                .collect(Collectors.toSet());
        Set<String> lost = undone.values().stream()
                .filter(Undone::wasPersist)
                .map(Undone::group)
                .collect(Collectors.toSet());
        List<Finding> findings = new ArrayList<>();
        undone.forEach((same, change) -> {
            String subject =
                    "An object of " + change.group() + " was " + (change.wasPersist() ? "persisted" : "removed")
                            + " in a transaction that did not commit, so the commits that follow ";
            if (change.wasPersist() && !renewed.contains(change.group())) {
                findings.add(new Finding(
                        Slip.DROPPED_STATE,
                        change.group(),
                        subject + "leave it out",
                        "Repeat the transaction's persists and removes, or make them before begin()"));
            } else if (!change.wasPersist()
                    && objects.contains(same)
                    && (renewed.contains(change.group()) || !lost.contains(change.group()))) {
                findings.add(new Finding(
                        Slip.MIXED_STATE,
                        change.group(),
                        subject + "still store it",
                        "Remove it again, or remove it before begin()"));
            }
        });
        return findings;
    }

    private void end() {
        index = null;
        inTransaction = false;
        beforeTransaction = null;
    }
}
