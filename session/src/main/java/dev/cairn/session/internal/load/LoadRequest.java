package dev.cairn.session.internal.load;

import dev.cairn.api.Region;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.mapper.internal.Filling;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.mapper.internal.Match;
import dev.cairn.mapper.internal.Outline;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.store.CellSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a load is to fill or create. */
interface LoadRequest {

    /** Collective. Gives {@code items} the load of each object, and adds to {@code findings} what concerns none. */
    void prepare(Restart restart, Collectives collectives, List<Finding> findings, Consumer<Filling> items);

    /** The arrays to fill that belong to no object. */
    default List<Target> arrays(CellSource source, LoadedState taken) {
        return List.of();
    }

    /** Whether an earlier load of the restart had this very request. */
    boolean wasServed(Restart restart);

    /** Fills the managed objects that the restart has not yet filled. */
    record Managed(Mapper mapper, List<Object> managed) implements LoadRequest {
        @Override
        public void prepare(Restart restart, Collectives collectives, List<Finding> findings, Consumer<Filling> items) {
            List<Object> objects = new ArrayList<>(managed.size());
            List<Outline> outlines = new ArrayList<>(managed.size());
            for (Object state : managed) {
                Heartbeat.count(objects.size());
                if (restart.rowsOf(state) == null) {
                    objects.add(state);
                    outlines.add(mapper.outline(state));
                }
            }
            List<Match> matches = PieceMatcher.match(outlines, restart.filledCount(), restart.source, collectives);

            for (int number = 0; number < objects.size(); number++) {
                Heartbeat.beat();
                StoredGroup group = restart.source.group(outlines.get(number).group());
                items.accept(mapper.fill(objects.get(number), group, matches.get(number)));
            }
        }

        @Override
        public boolean wasServed(Restart restart) {
            return restart.managedFilled;
        }
    }

    /** Fills an array with a region of a stored one. */
    record Read(String path, Region region, Object array) implements LoadRequest {
        @Override
        public void prepare(
                Restart restart, Collectives collectives, List<Finding> findings, Consumer<Filling> items) {}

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
        public void prepare(Restart restart, Collectives collectives, List<Finding> findings, Consumer<Filling> items) {
            if (!collectives.any(!wasServed(restart))) {
                return;
            }
            restart.created.remove(type);
            CellSource source = restart.source;
            Predicate<String> dealt = mapper.groupsOf(type).and(source.groupPaths()::contains);
            findings.addAll(replace.apply(dealt));
            boolean moved = source.writers() != collectives.size();

            for (PieceRecord piece : PieceDealer.deal(dealt, source, collectives)) {
                Heartbeat.beat();
                Match match = new Match(piece, 0, 1, moved, false, 0);
                items.accept(mapper.create(type, source.group(piece.group()), match));
            }
        }

        @Override
        public boolean wasServed(Restart restart) {
            return restart.created.containsKey(type);
        }
    }
}
