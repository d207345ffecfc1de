package dev.cairn.session;

import dev.cairn.api.CheckpointReader;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.transaction.Contribution;
import dev.cairn.session.internal.transaction.ManagedObjects;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The objects that were in a session's last commit, or have been loaded since. Others may lack their stored state. */
final class SavedObjects {
    private List<Object> held = new ArrayList<>();
    /** A program may remove an object to free its memory. Until it does they are held, as weak references slow the collector. */
    private final List<WeakReference<Object>> objects = new ArrayList<>();

    private Set<String> committedWrites = Set.of();

    void committed(List<Object> managed, List<Contribution> writes) {
        filled(managed);
        committedWrites = new HashSet<>();
        for (Contribution write : writes) {
            committedWrites.add(write.path());
        }
    }

    void filled(List<Object> managed) {
        objects.clear();
        held = new ArrayList<>(managed);
    }

    /** They have taken the place of others. */
    void created(List<?> loaded) {
        release();
        objects.removeIf(each -> each.refersTo(null));
        held.addAll(loaded);
    }

    /** Call this whenever an object may have stopped being managed. */
    void release() {
        for (Object each : held) {
            objects.add(new WeakReference<>(each));
        }
        held = new ArrayList<>();
    }

    /** The nearest group above an array, which for a column is that of its table's object. */
    private static String groupOf(String array, Set<String> groups) {
        String group = array;
        do {
            group = group.substring(0, group.lastIndexOf('/'));
        } while (!group.isEmpty() && !groups.contains(group));
        return group;
    }

    /** The members of a loaded object are the load's concern: only it knows which were renamed. */
    List<String> wouldLose(CheckpointReader stored, ManagedObjects managed, Mapper mapper) {
        Set<String> kept = Stream.concat(held.stream(), objects.stream().map(WeakReference::get))
                .filter(each -> each != null && managed.contains(each))
                .map(mapper::groupOrClassOf)
                .collect(Collectors.toSet());
        Set<String> groups = new HashSet<>(stored.groups());
        Stream<String> atRoot = kept.contains("") || !stored.isCheckpoint()
                ? Stream.empty()
                : stored.attributes("/").keySet().stream()
                        .filter(name -> !stored.checkpoint().tags().containsKey(name))
                        .map(name -> "/" + name);
        return Stream.concat(
                        Stream.concat(atRoot, stored.groups().stream().filter(group -> !kept.contains(group))),
                        stored.arrays().stream()
                                .filter(array ->
                                        committedWrites.contains(array) || !kept.contains(groupOf(array, groups))))
                .toList();
    }
}
