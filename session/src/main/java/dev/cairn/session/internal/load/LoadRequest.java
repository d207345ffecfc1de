package dev.cairn.session.internal.load;

import dev.cairn.api.Region;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.mapper.internal.Filling;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.mapper.internal.Match;
import dev.cairn.mapper.internal.Outline;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.store.CellSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a load is to fill or create. */
interface LoadRequest {
    /** One object's load, and the group that it comes from. */
    record Item(String group, Filling filling) {}

    /** Collective. Adds to {@code findings} what concerns no item. */
    List<Item> items(Restart restart, Collectives collectives, List<Finding> findings);

    /** The arrays to fill that belong to no object. */
    default List<Target> arrays(CellSource source, LoadedState taken) {
        return List.of();
    }

    /** Whether an earlier load of the restart had this very request. */
    boolean wasServed(Restart restart);

    /** Fills the managed objects that the restart has not yet filled. */
    record Managed(Mapper mapper, List<Object> managed) implements LoadRequest {
        @Override
        public List<Item> items(Restart restart, Collectives collectives, List<Finding> findings) {
            List<Object> objects = managed.stream()
                    .filter(state -> !restart.filled.containsKey(state))
                    .toList();
            List<Outline> outlines = objects.stream().map(mapper::outline).toList();
            List<Match> matches = PieceMatcher.match(outlines, restart.filled.size(), restart.source, collectives);
            CellSource source = restart.source;
            return IntStream.range(0, objects.size())
                    .mapToObj(number -> {
                        String group = outlines.get(number).group();
                        return new Item(
                                group, mapper.fill(objects.get(number), source.group(group), matches.get(number)));
                    })
                    .toList();
        }

        @Override
        public boolean wasServed(Restart restart) {
            return restart.managedFilled;
        }
    }

    /** Fills an array with a region of a stored one. */
    record Read(String path, Region region, Object array) implements LoadRequest {
        @Override
        public List<Item> items(Restart restart, Collectives collectives, List<Finding> findings) {
            return List.of();
        }

        @Override
        public List<Target> arrays(CellSource source, LoadedState taken) {
            String checked = Names.path(path);
            if (source.numberOf(checked) < 0) {
                throw new SchemaException(
                        source + " has no array " + checked + ". Check the path against what \"cairn show\" lists");
            }
            String parent = checked.substring(0, checked.lastIndexOf('/'));
            if (source.groupPaths().contains(parent)) {
                StoredGroup group = source.group(parent);
                Map<String, String> others = new HashMap<>();
                Stream.of(group.attributes().keySet(), group.perPiece(), group.tables())
                        .flatMap(Set::stream)
                        .forEach(name -> others.put(name, ""));
                taken.addObject(parent, false, true, others);
            }
            return List.of(Target.of(source.grid(source.numberOf(checked)).array(), region, array, source));
        }

        @Override
        public boolean wasServed(Restart restart) {
            return false;
        }
    }

    /**
     * Creates the stored pieces of a class.
     *
     * @param replace is told which groups are dealt, within the load, so that all ranks hear of what it finds or throws
     */
    record Created(Mapper mapper, Class<?> type, Function<Predicate<String>, List<Finding>> replace)
            implements LoadRequest {
        @Override
        public List<Item> items(Restart restart, Collectives collectives, List<Finding> findings) {
            if (!collectives.any(!wasServed(restart))) {
                return List.of();
            }
            restart.created.remove(type);
            CellSource source = restart.source;
            Predicate<String> dealt = mapper.groupsOf(type).and(source.groupPaths()::contains);
            findings.addAll(replace.apply(dealt));
            return PieceDealer.deal(dealt, restart.source, collectives).stream()
                    .map(piece -> new Item(
                            piece.group(),
                            mapper.create(
                                    type,
                                    source.group(piece.group()),
                                    new Match(piece, 0, 1, source.writers() != collectives.size(), false, 0))))
                    .toList();
        }

        @Override
        public boolean wasServed(Restart restart) {
            return restart.created.containsKey(type);
        }
    }
}
