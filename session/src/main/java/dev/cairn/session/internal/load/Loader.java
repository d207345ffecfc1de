package dev.cairn.session.internal.load;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.Region;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.safeguard.CommitAudit;
import dev.cairn.session.internal.safeguard.LoadedState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session's loads: which checkpoint they read, when they fall back, and when a restart ends. */
public final class Loader {
    private static final int NAMED_FILES = 5;

    /**
     * A load that read a checkpoint, and the objects that it filled or created.
     *
     * @param wentBack whether the session had loaded or committed before, and this load began anew
     */
    public record Loaded(Report report, List<Object> objects, boolean wentBack) {}

    private final SessionContext session;
    private final Mapper mapper;
    private final CommitAudit commits;
    private Candidates.@Nullable Opened checkpoint;

    private @Nullable Checkpoint lastLoaded;
    private long commitsAtLastLoad;
    private boolean hasDroppedTransaction;

    private boolean hasPast;
    private boolean goesBack;

    public Loader(SessionContext session, Mapper mapper, CommitAudit commits) {
        this.session = session;
        this.mapper = mapper;
        this.commits = commits;
    }

    /** Collective. Fills the objects that this restart has not yet filled; null if there is no checkpoint. */
    public @Nullable Loaded fill(String call, List<Object> managed) {
        return load(call, new LoadRequest.Managed(mapper, managed));
    }

    /** Collective. Begins a restart from one checkpoint. */
    public @Nullable Loaded fillFrom(String call, Checkpoint checkpoint, List<Object> managed) {
        endRestart();
        return begin(call, checkpoint, false, new LoadRequest.Managed(mapper, managed));
    }

    /** Collective. Fills all objects from the checkpoint that was last committed or loaded. */
    public @Nullable Loaded refill(String call, List<Object> managed) {
        if (!hasPast && hasDroppedTransaction) {
            // The session has computed from a fresh start, so the checkpoints here are not its past.
            return null;
        }
        if (checkpoint == null) {
            return begin(
                    call,
                    commits.commits() == commitsAtLastLoad ? lastLoaded : null,
                    true,
                    new LoadRequest.Managed(mapper, managed));
        }
        forgetFilled();
        return fill(call, managed);
    }

    /** Collective. A second call in one restart gives the objects of the first. See {@link LoadRequest.Created}. */
    public @Nullable Loaded create(String call, Class<?> type, Function<Predicate<String>, List<Finding>> replace) {
        Loaded loaded = load(call, new LoadRequest.Created(mapper, type, replace));
        return loaded == null || checkpoint == null
                ? null
                : new Loaded(
                        loaded.report(),
                        checkpoint.restart().created.computeIfAbsent(type, key -> loaded.objects()),
                        loaded.wentBack());
    }

    /** Collective. Returns the checkpoint if this has begun a restart. After a commit it is no part of one. */
    public Optional<Checkpoint> read(String call, String path, Region region, Object array) {
        LoadRequest request = new LoadRequest.Read(path, region, array);
        Candidates.Opened current = checkpoint;
        boolean found = true;
        if (current != null) {
            reach(call, attempt(call, () -> current, current::restart, false, request, commits.loaded()));
        } else if (hasPast) {
            Candidates last = new Candidates(session, commits.safeguard(), null, true);
            LoadAttempt load = attempt(call, last::opened, last::next, false, request, new LoadedState());
            try {
                Agreement.reach(session.context().channel(), call, load);
            } finally {
                last.reject();
            }
            found = load.restart() != null;
        } else {
            Loaded loaded = begin(call, null, false, request);
            if (loaded != null) {
                return Optional.of(loaded.report().checkpoint());
            }
            found = false;
        }
        if (!found) {
            throw new SchemaException(call + " found no checkpoint in " + session.directory() + " to read " + path
                    + " from. Call it only after load() has returned one");
        }
        return Optional.empty();
    }

    private @Nullable Loaded load(String call, LoadRequest request) {
        Candidates.Opened current = checkpoint;
        if (current == null) {
            return begin(call, null, false, request);
        }
        boolean anew = current.restart().takeForgotten();
        if (anew) {
            goesBack = true;
            commits.refilling(request instanceof LoadRequest.Managed);
        }
        LoadAttempt load = attempt(call, () -> current, current::restart, false, request, commits.loaded());
        return conclude(load, current, reach(call, load), List.of(), anew);
    }

    private @Nullable Loaded begin(String call, @Nullable Checkpoint chosen, boolean ownLineage, LoadRequest request) {
        Candidates candidates = new Candidates(session, commits.safeguard(), chosen, ownLineage);
        List<String> damage = new ArrayList<>();
        goesBack = hasPast;
        while (true) {
            LoadedState taken = new LoadedState();
            LoadAttempt load = attempt(call, candidates::opened, candidates::next, true, request, taken);
            Decoder verdict;
            try {
                verdict = reach(call, load);
            } catch (DamagedCheckpointException e) {
                candidates.passOver(String.valueOf(e.getMessage()));
                if (chosen != null) {
                    throw e;
                }
                damage.add(String.valueOf(e.getMessage()));
                continue;
            } catch (RuntimeException | Error e) {
                candidates.reject();
                throw e;
            }
            if (load.restart() != null) {
                Candidates.Opened from = candidates.opened();
                checkpoint = from;
                candidates.accept(from.info());
                commits.restarted(from.catalog(), taken);
                return conclude(load, from, verdict, damage, goesBack);
            }
            if (damage.isEmpty()) {
                return null;
            }
            throw allDamaged(damage, candidates.othersExist);
        }
    }

    private DamagedCheckpointException allDamaged(List<String> damage, boolean othersExist) {
        return new DamagedCheckpointException((othersExist
                        ? "The newest checkpoint of this run in " + session.directory()
                                + " is damaged, and has no sound ancestor. The others there are of an earlier run, or of a"
                                + " branch that was given up. Restore it from a copy, or choose another with load(checkpoint)."
                        : "Every checkpoint in " + session.directory()
                                + " is damaged. Restore one from a copy, or move them away to start afresh.")
                + damage.stream().limit(NAMED_FILES).map(each -> "\n" + each).collect(Collectors.joining()));
    }

    private LoadAttempt attempt(
            String call,
            Supplier<Candidates.Opened> from,
            Supplier<@Nullable Restart> source,
            boolean first,
            LoadRequest request,
            LoadedState taken) {
        LoadAttempt.Conclusion conclusion = (audit, readings) -> {
            audit.checkLoad(from.get().catalog(), from.get().info());
            return session.conclude("load", from.get().info().sequence(), readings);
        };
        LoadAudit audit = new LoadAudit(call, commits.safeguard(), goesBack, taken);
        return new LoadAttempt(session.context(), conclusion, source, first, request, audit);
    }

    private Decoder reach(String call, LoadAttempt load) {
        try {
            return Agreement.reach(session.context().channel(), call, load);
        } catch (CairnException e) {
            if (e instanceof DamagedCheckpointException) {
                load.wipe();
            }
            if (load.hasBegunToFill()) {
                commits.brokenOff(call);
            }
            throw e;
        }
    }

    private Loaded conclude(
            LoadAttempt load, Candidates.Opened from, Decoder verdict, List<String> damage, boolean wentBack) {
        hasPast = true;
        lastLoaded = from.info();
        commitsAtLastLoad = commits.commits();
        commits.brokenOff(null);
        if (session.context().rank() == 0) {
            load.audit.report(session.warnings());
        }
        List<String> notes = Stream.concat(damage.stream(), verdict.list(Decoder::text).stream())
                .toList();
        return new Loaded(Report.of(from.info(), verdict.view(), notes), load.record(from.restart()), wentBack);
    }

    /** Whether a load of the present restart has filled an object. */
    public boolean hasFilled(Object state) {
        return checkpoint != null && checkpoint.restart().rowsOf(state) != null;
    }

    /** After a transaction that did not commit, the objects have moved on, so the next load fills them again. Local. */
    public void forgetFilled() {
        hasDroppedTransaction = true;
        if (checkpoint != null) {
            checkpoint.restart().forget();
        }
    }

    /** A commit has been made, or may have been. Local. */
    public void committed() {
        endRestart();
        hasPast = true;
    }

    public void endRestart() {
        if (checkpoint != null) {
            checkpoint.restart().source.close();
            checkpoint = null;
        }
    }
}
