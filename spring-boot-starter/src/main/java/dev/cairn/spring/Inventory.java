package dev.cairn.spring;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Id;
import dev.cairn.api.CheckpointReader;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Follows the calls of a session to know what a commit would save, which a session does not tell. */
final class Inventory {
    private Set<Object> managed = setOf(List.of());
    /** The objects that were in the last commit, or have been loaded since. Others may lack their stored state. */
    private Set<Object> upToDate = setOf(List.of());

    private @Nullable Set<Object> beforeTransaction;
    /** The paths of the writes of the open transaction, and of the last commit. */
    private Set<String> writes = new HashSet<>();

    private Set<String> committedWrites = Set.of();
    private boolean tagged;
    private boolean committedSomething;
    private boolean committedSinceLoad;

    /** Notes a call that has returned. */
    void note(Forwarding.Call call, @Nullable Object result) {
        switch (call.name()) {
            case "persist" -> managed.add(subjectOf(call));
            case "remove" -> managed.remove(subjectOf(call));
            case "tag" -> tagged = true;
            case "write", "writeLazily" -> {
                String path = String.valueOf(call.arguments()[0]);
                writes.add(path.startsWith("/") ? path : "/" + path);
            }
            case "load", "reload", "importFrom" -> {
                committedSinceLoad &= call.name().equals("importFrom");
                if (result instanceof List<?> created) {
                    adopt(created);
                } else {
                    upToDate.addAll(managed);
                }
            }
            default -> {}
        }
    }

    private static Object subjectOf(Forwarding.Call call) {
        return ProxyTargets.targetOf(Objects.requireNonNull(call.arguments()[0]));
    }

    /** Objects that a load creates replace those of their groups, and no rollback takes that back. */
    private void adopt(List<?> created) {
        Set<String> groups = created.stream().map(Inventory::groupOf).collect(Collectors.toSet());
        Stream.of(managed, upToDate, beforeTransaction).filter(Objects::nonNull).forEach(states -> {
            states.removeIf(state -> groups.contains(groupOf(state)));
            states.addAll(created);
        });
    }

    void begin() {
        beforeTransaction = setOf(managed);
        writes = new HashSet<>();
        tagged = false;
    }

    void end(boolean committed) {
        if (committed) {
            upToDate = setOf(managed);
            committedWrites = writes;
            committedSomething = !isEmpty();
            committedSinceLoad = true;
        } else if (beforeTransaction != null) {
            managed = beforeTransaction;
        }
        beforeTransaction = null;
    }

    boolean committedSinceLoad() {
        return committedSinceLoad;
    }

    boolean hasObjects() {
        return !managed.isEmpty();
    }

    /** Whether the open transaction has no object, write or tag, although the last commit had. */
    boolean hasBecomeEmpty() {
        return committedSomething && isEmpty();
    }

    private boolean isEmpty() {
        return managed.isEmpty() && writes.isEmpty() && !tagged;
    }

    /** Whether the open transaction has no persist, remove or write, which a rollback would drop. */
    boolean changedOnlyFields() {
        return managed.equals(beforeTransaction) && writes.isEmpty();
    }

    /**
     * The objects and writes of a checkpoint that a commit of the managed objects would leave out or start afresh. The
     * members of a loaded object are the session's concern: only it knows which were renamed, and it tells of those dropped.
     */
    List<String> wouldLose(CheckpointReader stored) {
        Set<String> kept = managed.stream()
                .filter(upToDate::contains)
                .map(Inventory::groupOf)
                .collect(Collectors.toSet());
        return Stream.concat(
                        stored.groups().stream().filter(group -> !kept.contains(group)),
                        stored.arrays().stream()
                                .filter(array -> committedWrites.contains(array)
                                        || !kept.contains(array.substring(0, array.lastIndexOf('/')))))
                .toList();
    }

    private static String groupOf(Object state) {
        StringBuilder group = new StringBuilder(
                "/" + state.getClass().getAnnotation(Checkpointed.class).value());
        for (Field id : idsOf(state)) {
            ReflectionUtils.makeAccessible(id);
            group.append('/').append(ReflectionUtils.getField(id, state));
        }
        return group.toString();
    }

    private static List<Field> idsOf(Object state) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(state.getClass(), fields::add, field -> field.isAnnotationPresent(Id.class));
        return fields;
    }

    private static Set<Object> setOf(Collection<Object> states) {
        Set<Object> set = Collections.newSetFromMap(new IdentityHashMap<>());
        set.addAll(states);
        return set;
    }
}
