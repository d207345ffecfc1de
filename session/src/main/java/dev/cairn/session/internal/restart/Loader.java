package dev.cairn.session.internal.restart;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.report.Report;
import dev.cairn.storage.internal.format.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session's loads: which checkpoint they read, when they fall back, and when a restart ends. */
public final class Loader {
    private static final int NAMED_FILES = 5;

    /** A load that read a checkpoint, and the objects that it filled or created. */
    public record Loaded(Report report, List<Object> objects) {}

    private final Workplace place;
    private final Mapper mapper;
    private @Nullable Restart restart;

    public Loader(Workplace place, Mapper mapper) {
        this.place = place;
        this.mapper = mapper;
    }

    /** Collective. Fills the objects that this restart has not yet filled; null if there is no checkpoint. */
    public @Nullable Loaded fill(String call, List<Object> managed) {
        return load(call, Wish.managed(mapper, managed));
    }

    /** Collective. Begins a restart from one checkpoint. */
    public @Nullable Loaded fillFrom(String call, Checkpoint checkpoint, List<Object> managed) {
        endRestart();
        return begin(call, checkpoint, Wish.managed(mapper, managed));
    }

    /**
     * Collective. A second call in one restart gives the objects of the first.
     *
     * @param groups is told which groups are dealt, within the load, so that all ranks hear if it throws
     */
    public @Nullable Loaded create(String call, Class<?> type, Consumer<Predicate<String>> groups) {
        Loaded loaded = load(call, Wish.created(mapper, type, groups));
        return loaded == null || restart == null
                ? null
                : new Loaded(loaded.report(), restart.created().computeIfAbsent(type, key -> loaded.objects()));
    }

    private @Nullable Loaded load(String call, Wish wish) {
        Restart current = restart;
        return current == null
                ? begin(call, null, wish)
                : run(call, new Load(place, () -> current, false, wish), List.of());
    }

    private @Nullable Loaded begin(String call, @Nullable Checkpoint chosen, Wish wish) {
        Candidates candidates = new Candidates(place, chosen);
        List<String> damage = new ArrayList<>();
        while (true) {
            try {
                Loaded loaded = run(call, new Load(place, candidates::next, true, wish), damage);
                if (restart != null) {
                    candidates.accept(restart.checkpoint().info());
                }
                if (loaded != null || damage.isEmpty()) {
                    return loaded;
                }
                break;
            } catch (DamagedCheckpointException e) {
                candidates.reject();
                if (chosen != null) {
                    throw e;
                }
                damage.add(String.valueOf(e.getMessage()));
                if (candidates.hasOlder()) {
                    place.warnings().accept(e.getMessage() + ". The load falls back to the checkpoint before it");
                }
            } catch (RuntimeException | Error e) {
                candidates.reject();
                throw e;
            }
        }
        throw new DamagedCheckpointException("Every checkpoint in " + place.directory()
                + " is damaged. Restore one from a copy, or move them away to start afresh."
                + damage.stream().limit(NAMED_FILES).map(each -> "\n" + each).collect(Collectors.joining()));
    }

    private @Nullable Loaded run(String call, Load load, List<String> damage) {
        Decoder verdict;
        try {
            verdict = Agreement.reach(place.peers().channel(), call, load);
        } catch (DamagedCheckpointException e) {
            load.wipe();
            throw e;
        }
        Restart from = load.restart();
        if (from == null) {
            return null;
        }
        restart = from;
        List<String> changes = verdict.list(Decoder::text);
        if (place.peers().rank() == 0) {
            changes.forEach(place.warnings());
        }
        return new Loaded(
                Report.of(
                        from.checkpoint().info(),
                        verdict.list(Decoder::view),
                        Stream.concat(damage.stream(), changes.stream()).toList()),
                load.record(from));
    }

    /** The catalog of the restart that is going on, if any. */
    public @Nullable Catalog catalog() {
        return restart == null ? null : restart.checkpoint().catalog();
    }

    public Set<String> loadedGroups() {
        return restart == null ? Set.of() : restart.loadedGroups();
    }

    /** After a transaction that did not commit, the objects have moved on, so the next load fills them again. Local. */
    public void forgetFilled() {
        if (restart != null) {
            restart.filled().clear();
            restart.created().clear();
        }
    }

    public void endRestart() {
        if (restart != null) {
            restart.checkpoint().close();
            restart = null;
        }
    }
}
