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
public record Importer(Workplace place, Mapper mapper, CommitAudit commits) {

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
        LoadAudit audit = new LoadAudit(call, commits.safeguard(), false, new LoadedState());
Load.Conclusion conclusion = (same, readings) -> { audit.checkImport(); return List.of(); };
Load load = new Load(place.peers(), conclusion, () -> new Restart(open(file, opened)), false, wish, audit); try {
            Agreement.reach(place.peers().channel(), call, load);
            if (place.peers().rank() == 0) {
                audit.report(place.warnings());
                commits.imported(
                        audit.all.groups(),
                        opened.get(0).writers() > 0 && place.run().holdsOriginalOf(file));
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
