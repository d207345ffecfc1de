package dev.cairn.mapper.internal;

import dev.cairn.annotations.PreCommit;
import dev.cairn.api.Block;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.StoredGroup;
import jakarta.annotation.Priority;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The way in to this module. Thread-safe; each class is analysed once. No call communicates. */
public final class Mapper {
    private final Map<Class<?>, ClassMapping> mappings = new ConcurrentHashMap<>();
    private final Map<Class<?>, Creator> creators = new ConcurrentHashMap<>();

    /**
     * Checks all classes in these packages and those below them.
     *
     * @throws MappingException with all mistakes of all classes
     */
    public void scan(String... packages) {
        PackageScan.check(List.of(packages));
    }

    /**
     * The path of an object's group: {@code /name} or {@code /name/<id>}.
     *
     * @throws MappingException with all mistakes of its class, or for an id that cannot be stored
     */
    public String groupOf(Object state) {
        return mapping(state.getClass()).groupOf(state);
    }

    /** As {@link #groupOf}, but the group of its class if its id has become invalid since it was persisted. */
    public String groupOrClassOf(Object state) {
        try {
            return groupOf(state);
        } catch (MappingException | LimitException e) {
            return mapping(state.getClass()).path();
        }
    }

    /** The finding for an object of which a commit keeps nothing. */
    public Optional<Finding> checkStored(Object state) {
        ClassMapping mapping = mapping(state.getClass());
        return mapping.storesNothing()
                ? Optional.of(new Finding(
                        Slip.UNSTORED_STATE,
                        mapping.groupOf(state),
                        Reflection.nameOf(mapping.type())
                                + " has no stored member, so a commit keeps none of its state",
                        "Put @FieldArray, @Attribute or @PerPiece on its fields"))
                : Optional.empty();
    }

    /** Finds the state that an object of the given group refers to, and that is not managed. */
    public void checkReferences(Object state, String group, Predicate<Object> managed, Consumer<Finding> findings) {
        mapping(state.getClass()).references().check(state, group, managed, findings);
    }

    /** Runs the {@code @PreCommit} methods. */
    public void preCommit(Object state) {
        mapping(state.getClass()).lifecycle().run(PreCommit.class, state);
    }

    /**
     * Reads the members of an object. Its arrays are not copied, and not yet checked against their regions.
     *
     * @throws InvalidStateException if it breaks a constraint, or a small value breaks {@code @Finite}
     */
    public Piece describe(Object state) {
        return Describer.describe(mapping(state.getClass()), state);
    }

    /** What is needed to find the stored piece of an object. */
    public Outline outline(Object state) {
        ClassMapping mapping = mapping(state.getClass());
        String group = mapping.groupOf(state);
        List<Block> blocks = new ArrayList<>();
        boolean needsPiece = !mapping.perPiece().isEmpty();
        for (Member member : mapping.regions()) {
            if (member.type() == Rows.class) {
                needsPiece = true;
            } else if (RegionLoad.chosen(member, state, group) instanceof Block block) {
                blocks.add(block);
            }
        }
        boolean partlyNull = !blocks.isEmpty()
                && mapping.arrays().stream()
                        .anyMatch(array ->
                                array.traits().sparse() && array.member().nullable());
        return new Outline(group, blocks, needsPiece || partlyNull);
    }

    /**
     * Prepares to fill an object, and changes nothing in it.
     *
     * @throws SchemaException if the checkpoint does not fit it
     */
    public Filling fill(Object state, StoredGroup group, Match match) {
        return new Filling(new FillPlan(mapping(state.getClass()), state, group, match), null);
    }

    /**
     * Prepares to create the object of a stored piece.
     *
     * @throws SchemaException if the checkpoint does not fit the class
     */
    public Filling create(Class<?> type, StoredGroup group, PieceRecord piece) {
        return new Filling(new FillPlan(mapping(type), null, group, new Match(piece, 0, 1)), creator(type));
    }

    /**
     * Tells the paths of the groups that hold pieces of a class.
     *
     * @throws MappingException if Cairn cannot create objects of it
     */
    public Predicate<String> groupsOf(Class<?> type) {
        return creator(type).mapping()::holds;
    }

    /** Sorts by the {@link Priority} on each class or its nearest superclass: lowest first, those without last. Stable. */
    public static <T> List<T> byPriority(List<T> listeners) {
        return listeners.stream()
                .sorted(Comparator.comparingLong(listener -> priority(listener.getClass())))
                .toList();
    }

    private static long priority(Class<?> type) {
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            Priority priority = each.getAnnotation(Priority.class);
            if (priority != null) {
                return priority.value();
            }
        }
        return Long.MAX_VALUE;
    }

    private ClassMapping mapping(Class<?> type) {
        return mappings.computeIfAbsent(type, ClassAnalysis::map);
    }

    private Creator creator(Class<?> type) {
        return creators.computeIfAbsent(type, key -> Creator.of(mapping(key)));
    }
}
