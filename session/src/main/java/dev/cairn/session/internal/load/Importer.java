package dev.cairn.session.internal.load;

import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.safeguard.CommitAudit;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.imports.ImportSource;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/** Fills or creates objects from any HDF5 file. That is no restart: the next checkpoint does not descend from it. */
public record Importer(SessionContext session, Mapper mapper, CommitAudit commits) {

    /** Collective. */
    public List<Object> fill(String call, Path file, List<Object> managed) {
        return run(call, file, new LoadRequest.Managed(mapper, managed));
    }

    /** Collective, and otherwise as {@link Loader#create}. */
    public List<Object> create(
            String call, Path file, Class<?> type, Function<Predicate<String>, List<Finding>> replace) {
        return run(call, file, new LoadRequest.Created(mapper, type, replace));
    }

    private List<Object> run(String call, Path file, LoadRequest request) {
        List<ImportSource> opened = new ArrayList<>();
        LoadAudit audit = new LoadAudit(call, commits.safeguard(), false, new LoadedState());
        LoadAttempt.Conclusion conclusion = (same, readings) -> {
            audit.checkImport();
            return ByteBuffer.allocate(0);
        };
        LoadAttempt load = new LoadAttempt(
                session.context(), conclusion, () -> new Restart(open(file, opened)), false, request, audit);
        try {
            Agreement.reach(session.context().channel(), call, load);
            if (session.context().rank() == 0) {
                audit.report(session.warnings());
                commits.imported(
                        audit.all.groups(),
                        opened.get(0).writers() > 0 && session.run().holdsOriginalOf(file));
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
                ForeignFile.openToImport(session.storage(), file),
                file,
                session.context().rank(),
                session.context().channel().size());
        opened.add(source);
        long first = session.context()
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
