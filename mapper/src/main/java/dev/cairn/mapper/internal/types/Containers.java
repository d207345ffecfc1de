package dev.cairn.mapper.internal.types;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The collections and maps of the JDK that Cairn can store and make. */
public final class Containers {
    /** The first that suits a declared type is its default. Those come first which keep the stored order. */
    @SuppressWarnings("JdkObsolete") // Programs have them.
    private static final List<Supplier<Object>> MAKERS = List.of(
            ArrayList::new,
            LinkedHashSet::new,
            LinkedHashMap::new,
            LinkedList::new,
            ArrayDeque::new,
            HashSet::new,
            TreeSet::new,
            HashMap::new,
            TreeMap::new,
            Vector::new,
            Stack::new,
            PriorityQueue::new,
            CopyOnWriteArrayList::new,
            ConcurrentHashMap::new,
            ConcurrentLinkedQueue::new,
            ConcurrentSkipListSet::new,
            ConcurrentSkipListMap::new,
            PriorityBlockingQueue::new,
            IdentityHashMap::new);

    private static final List<Class<?>> CLASSES =
            MAKERS.stream().<Class<?>>map(maker -> maker.get().getClass()).toList();

    private Containers() {}

    /** Whether a type is a collection or a map that says what it holds, and that Cairn can make. */
    public static boolean isContainer(Declared type) {
        Class<?> raw = type.raw();
        return !type.arguments().isEmpty()
                && (Collection.class.isAssignableFrom(raw) || isMap(type))
                && (isOfEnums(type, raw.getName()) || CLASSES.stream().anyMatch(raw::isAssignableFrom));
    }

    public static boolean isMap(Declared type) {
        return Map.class.isAssignableFrom(type.raw());
    }

    /** The name under which {@link #maker} knows the class of a container, or of one that behaves like it. */
    public static String nameOf(Object container) {
        if (container instanceof EnumSet || container instanceof EnumMap) {
            return (container instanceof EnumSet ? EnumSet.class : EnumMap.class).getName();
        }
        if (CLASSES.contains(container.getClass())) {
            return container.getClass().getName();
        }
        if (container instanceof Map) {
            return (container instanceof SortedMap ? TreeMap.class : LinkedHashMap.class).getName();
        }
        if (container instanceof Set) {
            return (container instanceof SortedSet ? TreeSet.class : LinkedHashSet.class).getName();
        }
        return (container instanceof Queue ? ArrayDeque.class : ArrayList.class).getName();
    }

    /** Whether it keeps its items in an order of its own. */
    public static boolean isSorted(Object container) {
        return container instanceof SortedSet
                || container instanceof SortedMap
                || container instanceof PriorityQueue
                || container instanceof PriorityBlockingQueue;
    }

    /** Whether nothing can change it, so that it does not matter who else has it. */
    public static boolean isImmutable(Class<?> type) {
        return type.getName()
                .matches("java\\.util\\.(ImmutableCollections\\$|Collections\\$(Empty|Singleton|Copies)).*");
    }

    /** Makes empty containers: of the named class if that suits the type, or else of the type's default. */
    public static Supplier<Object> maker(Declared type, String name) {
        boolean isMap = isMap(type);
        if (isOfEnums(type, name) || isOfEnums(type, type.raw().getName())) {
            return () -> ofEnum(type.arguments().get(0).raw(), isMap);
        }
        return MAKERS.get(IntStream.range(0, CLASSES.size())
                .filter(each -> type.raw().isAssignableFrom(CLASSES.get(each)))
                .reduce((first, later) -> CLASSES.get(later).getName().equals(name) ? later : first)
                .orElseThrow());
    }

    private static boolean isOfEnums(Declared type, String name) {
        Class<?> special = isMap(type) ? EnumMap.class : EnumSet.class;
        return name.equals(special.getName())
                && type.raw().isAssignableFrom(special)
                && type.arguments().get(0).raw().isEnum();
    }

    @SuppressWarnings("unchecked") // The caller has seen that it is an enum.
    private static <E extends Enum<E>> Object ofEnum(Class<?> type, boolean isMap) {
        return isMap ? new EnumMap<E, Object>((Class<E>) type) : EnumSet.noneOf((Class<E>) type);
    }

    /** Whether its order comes from code, which a file cannot hold. */
    public static boolean hasComparator(Object container) {
        return (container instanceof SortedSet<?> set && set.comparator() != null)
                || (container instanceof SortedMap<?, ?> map && map.comparator() != null)
                || (container instanceof PriorityQueue<?> queue && queue.comparator() != null)
                || (container instanceof PriorityBlockingQueue<?> blocking && blocking.comparator() != null);
    }

    /** Adds an item, which for a map is an {@link Entry}. Returns false if it was there already. */
    @SuppressWarnings("unchecked") // The items were built for the declared type.
    public static boolean add(Object container, @Nullable Object item) {
        if (container instanceof Map<?, ?> map && item instanceof Entry<?, ?> entry) {
            int before = map.size();
            ((Map<@Nullable Object, @Nullable Object>) map).put(entry.key(), entry.value());
            return map.size() > before;
        }
        return ((Collection<@Nullable Object>) container).add(item);
    }

    /** What {@link #add} takes. */
    public static @Nullable Object[] items(Object container) {
        if (container instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> new Entry<>(entry.getKey(), entry.getValue()))
                    .toArray();
        }
        return container instanceof Object[] array ? array : ((Collection<?>) container).toArray();
    }

    /** The type of the {@link #items} of an array, a collection or a map. */
    public static Declared itemOf(Declared type) {
        return isMap(type)
                ? new Declared(Entry.class, type.arguments())
                : type.arguments().get(0);
    }

    /** An entry of a map. */
    public record Entry<K, V>(@Nullable K key, @Nullable V value) {}
}
