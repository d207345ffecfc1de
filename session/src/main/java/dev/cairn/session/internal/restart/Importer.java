package dev.cairn.session.internal.restart;

import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.safeguard.CommitAudit;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.imports.ImportSource;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/** Fills or creates objects from any HDF5 file. That is no restart: the next checkpoint does not descend from it. */
public final class Importer {
    private final Workplace place;
    private final Mapper mapper;
    private final CommitAudit commits;

    public Importer(Workplace place, Mapper mapper, CommitAudit commits) {
        this.commits = commits;
        this.place = place;
        this.mapper = mapper;
    }

    /** Collective. */
    public List<Object> fill(String call, Path file, List<Object> managed) {
        return run(call, file, new Wish.Managed(mapper, managed));
    }

    /** Collective, and otherwise as {@link Loader#create}. */
    public List<Object> create(
            String call, Path file, Class<?> type, Function<Predicate<String>, List<Finding>> replace) {
        return run(call, file, new Wish.Created(mapper, type, replace));
    }

    private List<Object> run(String call, Path file, Wish wish) {
        List<ImportSource> opened = new ArrayList<>();
        LoadedState claims = new LoadedState();
        Load load = new Load(
                place.peers(),
                (done, readings) -> {
                    done.audit().checkImport(claims);
                    return List.of();
                },
                () -> new Restart(open(file, opened)),
                false,
                wish,
                new LoadAudit(call, commits.safeguard(), false),
                claims);
        try {
            Agreement.reach(place.peers().channel(), call, load);
            if (place.peers().rank() == 0) {
                load.audit().report(place.warnings());
                commits.imported(
                        claims.groups(),
                        opened.get(0).wasCheckpoint() && place.run().holdsOriginalOf(file));
                commits.brokenOff(null);
            }
            return load.record(Objects.requireNonNull(load.restart()));
        } catch (RuntimeException e) {
            if (load.hasBegunToFill()) {
                commits.brokenOff(call);
            }
            throw e;
        } finally {
            opened.forEach(CellSource::close);
        }
    }

    private CellSource open(Path file, List<ImportSource> opened) {
        ImportSource source = ImportSource.of(
                ForeignFile.open(place.storage(), file),
                file,
                place.peers().rank(),
                place.peers().size());
        opened.add(source);
        long first = place.peers()
                .collectives()
                .broadcast(() -> new Encoder().signed(source.fingerprint()))
                .signed();
        if (first != source.fingerprint()) {
            throw new StorageException(file + " has other arrays or attributes here than on " + RankNames.of(0)
                    + ". Put it where all ranks see the same file");
        }
        return source;
    }
}
