package dev.cairn.session.internal.transaction;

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

    /** Notes the managed objects in the groups that are being dealt. */
    public void find(Predicate<String> dealt) {
        managed.list().stream()
                .filter(state -> type.isInstance(state) && dealt.test(mapper.groupOf(state)))
                .forEach(replaced::add);
    }

    public void adopt(List<Object> created) {
        managed.replace(replaced::contains, created);
        created.forEach(state -> adopted.add(type.cast(state)));
    }

    public List<T> adopted() {
        return adopted;
    }
}
