package dev.cairn.spring;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.api.CheckpointReader;
import java.lang.annotation.Annotation;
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
    private boolean written;
    private boolean committedSinceLoad;

    /** Notes a call that has returned. */
    void note(Forwarding.Call call, @Nullable Object result) {
        switch (call.name()) {
            case "persist" -> managed.add(subjectOf(call));
            case "remove" -> managed.remove(subjectOf(call));
            case "tag", "write", "writeLazily" -> written = true;
            case "load", "importFrom" -> {
                committedSinceLoad &= !call.name().equals("load");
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
        written = false;
    }

    void end(boolean committed) {
        if (committed) {
            upToDate = setOf(managed);
            committedSinceLoad = true;
        } else if (beforeTransaction != null) {
            managed = beforeTransaction;
        }
        beforeTransaction = null;
    }

    boolean committedSinceLoad() {
        return committedSinceLoad;
    }

    /** Whether the latest transaction has no object, write or tag. */
    boolean isEmpty() {
        return managed.isEmpty() && !written;
    }

    /** The groups and arrays of a checkpoint that a commit of the managed objects would leave out or start afresh. */
    List<String> wouldLose(CheckpointReader stored) {
        Set<String> kept = new HashSet<>();
        for (Object state : managed) {
            if (upToDate.contains(state)) {
                String group = groupOf(state);
                kept.add(group);
                for (Field field : fieldsOf(state, FieldArray.class)) {
                    String name = field.getAnnotation(FieldArray.class).name();
                    kept.add(group + "/" + (name.isEmpty() ? field.getName() : name));
                }
            }
        }
        return Stream.concat(stored.groups().stream(), stored.arrays().stream())
                .filter(path -> !kept.contains(path))
                .toList();
    }

    private static String groupOf(Object state) {
        StringBuilder group = new StringBuilder(
                "/" + state.getClass().getAnnotation(Checkpointed.class).value());
        for (Field id : fieldsOf(state, Id.class)) {
            ReflectionUtils.makeAccessible(id);
            group.append('/').append(ReflectionUtils.getField(id, state));
        }
        return group.toString();
    }

    private static List<Field> fieldsOf(Object state, Class<? extends Annotation> mark) {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(state.getClass(), fields::add, field -> field.isAnnotationPresent(mark));
        return fields;
    }

    private static Set<Object> setOf(Collection<Object> states) {
        Set<Object> set = Collections.newSetFromMap(new IdentityHashMap<>());
        set.addAll(states);
        return set;
    }
}
