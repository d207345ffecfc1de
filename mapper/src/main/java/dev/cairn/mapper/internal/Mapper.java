package dev.cairn.mapper.internal;

import dev.cairn.annotations.PreCommit;
import dev.cairn.api.Block;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.Wanted;
import dev.cairn.mapper.internal.table.TableCommit;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import dev.cairn.mapper.internal.types.TypeRules;
import jakarta.annotation.Priority;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way in to this module. Thread-safe; each class is analysed once. Only {@link #describe} communicates. */
public final class Mapper {
    private final Map<Class<?>, ClassMapping> mappings = new ConcurrentHashMap<>();
    private final Map<Class<?>, Creator> creators = new ConcurrentHashMap<>();

    private final TypeRules rules;

    public Mapper(TypeRules rules) {
        this.rules = rules;
    }

    /** The pieces of a commit. {@code unshared} is for the session's next call of {@link #describe}. */
    public record Description(List<Piece> pieces, long unshared) {}

    /** Takes an array or its supplier, and no region for a replicated one. */
    public Binding bind(String path, @Nullable Region region, Object array) {
        return Binding.ofArray(path, region, array, rules);
    }

    public Binding bindTable(String path, Class<?> type, List<?> rows) {
        return Binding.ofTable(path, type, rows, rules.knowing(type));
    }

    public <T> Binding bindValue(String path, Class<T> type, Supplier<T> get, Consumer<T> set) {
        return Binding.ofValue(path, type, get, set, rules.knowing(get.getClass()));
    }

    /** Checks all classes in these packages and those below them.
     *
     * @throws MappingException with all mistakes of all classes
     */
    public void scan(String... packages) {
        PackageScan.check(List.of(packages), rules);
    }

    /**
     * The path of an object's group: {@code /name} or {@code /name/<id>}.
     *
     * @throws MappingException with all mistakes of its class, or for an id that cannot be stored
     */
    public String groupOf(Object state) {
        return mappingOf(state).groupOf(state);
    }

    /** As {@link #groupOf}, but the group of its class if its id has become invalid since it was persisted. */
    public String groupOrClassOf(Object state) {
        try {
            return groupOf(state);
        } catch (MappingException | LimitException e) {
            return mappingOf(state).path();
        }
    }

    /** The finding for an object of which a commit keeps nothing. */
    public Optional<Finding> checkStored(Object state) {
        ClassMapping mapping = mappingOf(state);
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
        mappingOf(state).references().check(state, group, managed, findings);
    }

    public boolean hasPreCommit(Object state) {
        return !mappingOf(state).lifecycle().methods(PreCommit.class).isEmpty();
    }

    /** Runs the {@code @PreCommit} methods. */
    public void preCommit(Object state) {
        mappingOf(state).lifecycle().run(PreCommit.class, state);
    }

    /**
     * Collective. Reads the members of this rank's objects. Arrays and rows are not copied, and arrays are not yet checked
     * against their regions.
     *
     * @throws InvalidStateException if an object breaks a constraint, or a small value breaks {@code @Finite}
     */
    public Description describe(List<Object> objects, RankGroup ranks, long unshared, Runnable pause) {
        TableCommit tables = new TableCommit();
        Describer describer = new Describer();
        List<Piece> pieces = new ArrayList<>(objects.size());
        for (Object state : objects) {
            pieces.add(describe(describer, state, tables));
            Heartbeat.beat();
        }
        IdentityHashMap<Object, Object> generators = new IdentityHashMap<>();
        for (Object state : objects) {
            Describer.checkOwnGenerators(mappingOf(state), state, generators);
            Heartbeat.beat();
        }
        if (!tables.isEmpty()) {
            for (Object state : objects) {
                Describer.addMembers(mappingOf(state), state, tables);
                Heartbeat.beat();
            }
        }
        return new Description(pieces, tables.describe(ranks, unshared, pause));
    }

    /** One object, whose tables are left to {@code tables}. */
    public Piece describe(Object state, TableCommit tables) {
        return describe(new Describer(), state, tables);
    }

    private Piece describe(Describer describer, Object state, TableCommit tables) {
        if (state instanceof Binding binding) {
            binding.fetch();
        }
        return describer.describe(mappingOf(state), state, tables);
    }

    /** Tells what an import would have to give an object. */
    public void wantedBy(Object state, Consumer<Wanted> wanted) {
        new Wants(mappingOf(state), state, wanted).tell();
    }

    /** What is needed to find the stored piece of an object. */
    public Outline outline(Object state) {
        ClassMapping mapping = mappingOf(state);
        String group = mapping.groupOf(state);
        List<Block> blocks = new ArrayList<>();
        boolean needsPiece = !mapping.perPiece().isEmpty();
        for (TableMember table : mapping.tables()) {
            needsPiece |= table.hasOwnRows();
        }
        for (Member member : mapping.regions()) {
            if (member.type() == Rows.class) {
                needsPiece = true;
            } else if (RegionLoad.chosen(member, state, group) instanceof Block block) {
                blocks.add(block);
            }
        }
        for (ArrayMember array : mapping.arrays()) {
            // Only its piece tells whether such an array was null there.
            needsPiece |= !blocks.isEmpty()
                    && array.traits().sparse()
                    && array.member().nullable();
        }
        return new Outline(
                group,
                state instanceof Binding binding ? binding.path() : group,
                blocks,
                needsPiece,
                !mapping.routes().isEmpty());
    }

    /**
     * Prepares to fill an object, and changes nothing in it.
     *
     * @throws SchemaException if the checkpoint does not fit it
     */
    public Filling fill(Object state, StoredGroup group, Match match) {
        if (state instanceof Binding binding
                && binding.mapping().attributes().stream().allMatch(ValueMember::hasGenerators)) {
            binding.fetch();
        }
        return Filling.of(new FillPlan(mappingOf(state), state, null, group, match));
    }

    /**
     * Prepares to create the object of a stored piece: as its own class, if that is {@code type} or a subclass.
     *
     * @throws SchemaException if the checkpoint does not fit the class
     */
    public Filling create(Class<?> type, StoredGroup group, Match match) {
        Value mark = Objects.requireNonNull(match.piece()).values().get(PieceRecord.CLASS);
        String name = mark instanceof Value.Text text ? text.text() : type.getName();
        Class<?> own = name.isEmpty() ? ClassMapping.founderOf(type) : rules.subclass(type, name);
        String problem = own == null || !type.isAssignableFrom(own)
                ? "is gone, or is no subclass of " + Reflection.nameOf(type)
                : null;
        if (own != null && problem == null && own != type) {
            try {
                problem = creator(own).mapping().holds(group.path()) ? null : "now has another group";
            } catch (MappingException e) {
                problem = "cannot be made (" + e.getMessage() + ")";
            }
        }
        String subject = "A piece of " + group.path() + " was a " + (own == null ? Names.quote(name) : own.getName())
                + ", which " + problem;
        String remedy = "Load a class that all pieces extend, or tell the builder of a new name with renamedClass()";
        if (problem != null && Modifier.isAbstract(type.getModifiers())) {
            throw new SchemaException(subject + ". " + remedy);
        }
        Creator creator = creator(own == null || problem != null ? type : own);
        FillPlan plan = new FillPlan(creator.mapping(), null, creator, group, match);
        if (problem != null) {
            plan.findings.add(new Finding(
                    Slip.DROPPED_STATE,
                    group.path(),
                    subject + ", so it is loaded as a plain " + Reflection.nameOf(type),
                    remedy));
        }
        return Filling.of(plan);
    }

    /**
     * Tells the paths of the groups that hold pieces of a class.
     *
     * @throws MappingException if Cairn can create neither objects of it nor of a subclass
     */
    public Predicate<String> groupsOf(Class<?> type) {
        return Modifier.isFinal(type.getModifiers())
                ? creator(type).mapping()::holds
                : new ClassAnalysis(type, rules, new Mistakes()).groups();
    }

    /** Sorts by the {@link Priority} on each class or its nearest superclass: lowest first, those without last. Stable. */
    public static <T> List<T> byPriority(List<T> listeners) {
        return listeners.size() < 2
                ? List.copyOf(listeners)
                : listeners.stream()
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

    private ClassMapping mappingOf(Object state) {
        return state instanceof Binding binding ? binding.mapping() : mapping(state.getClass());
    }

    private ClassMapping mapping(Class<?> type) {
        ClassMapping known = mappings.get(type);
        return known != null
                ? known
                : mappings.computeIfAbsent(type, key -> ClassAnalysis.map(key, rules.knowing(key)));
    }

    private Creator creator(Class<?> type) {
        return creators.computeIfAbsent(type, key -> Creator.of(mapping(key)));
    }
}
