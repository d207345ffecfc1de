package dev.cairn.session.internal.transaction;

import dev.cairn.api.Slip;
import dev.cairn.api.internal.Finding;
import dev.cairn.mapper.internal.Mapper;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Created objects take the place of the managed ones of their groups, whose rows would otherwise be stored twice. */
public final class Replacement<T> {
    private final Class<T> type;
    private final ManagedObjects managed;
    private final Mapper mapper;
    private final Set<Object> replaced = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<T> adopted = new ArrayList<>();

    public Replacement(Class<T> type, ManagedObjects managed, Mapper mapper) {
        this.type = type;
        this.managed = managed;
        this.mapper = mapper;
    }

    /** Notes the managed objects in the groups that are being dealt, and returns a finding for each other group of the class. */
    public List<Finding> find(Predicate<String> dealt) {
        List<Finding> kept = new ArrayList<>();
        for (Object state : managed.list()) {
            if (!type.isInstance(state)) {
                continue;
            }
            String group = mapper.groupOf(state);
            if (dealt.test(group)) {
                replaced.add(state);
            } else if (mapper.groupsOf(type).test(group)) {
                kept.add(new Finding(
                        Slip.MIXED_STATE,
                        group,
                        "The managed " + type.getSimpleName() + " of " + group
                                + " is not in the checkpoint, and keeps its present values",
                        "Remove such an object before the load, or persist it afterwards"));
            }
        }
        return kept;
    }

    public void adopt(List<Object> created) {
        managed.replace(replaced::contains, created);
        created.forEach(state -> adopted.add(type.cast(state)));
    }

    public List<T> adopted() {
        return adopted;
    }
}
