package dev.cairn.session.internal.load;

import dev.cairn.api.ImportOptions;
import dev.cairn.api.StorageException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.Wanted;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.safeguard.CommitAudit;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.imports.Contents;
import dev.cairn.storage.internal.imports.ImportSource;
import dev.cairn.storage.internal.imports.MemberContents;
import dev.cairn.storage.internal.imports.WholeFile;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fills or creates objects from any HDF5 file. That is no restart: the next checkpoint does not descend from it. */
public record Importer(SessionContext session, Mapper mapper, CommitAudit commits) {

    /** Collective. Without options, the file is taken as it is stored. */
    public List<Object> fill(String call, Path file, @Nullable ImportOptions options, List<Object> managed) {
        return run(call, file, new LoadRequest.Managed(mapper, managed), () -> contents(file, options, managed));
    }

    private Function<ForeignFile, Contents> contents(Path file, @Nullable ImportOptions options, List<Object> managed) {
        Set<Wanted> own = new LinkedHashSet<>();
        for (Object state : managed) {
            Heartbeat.beat();
            mapper.wantedBy(state, own::add);
        }
        if (options == null) {
            return opened -> WholeFile.audited(opened, file, own);
        }
        // The ranks share the reading, so each has to know what any of them wants.
        Map<String, Wanted> all = new TreeMap<>();
        for (Decoder in : session.context()
                .collectives()
                .allGather(new Encoder().text(options.toString()).list(own, (out, each) -> each.encode(out)))) {
            String theirs = in.text();
            if (!theirs.equals(options.toString())) {
                throw new TransactionException("One rank imports with " + options + ", and another with " + theirs
                        + ". Give all ranks equal options");
            }
            in.list(Wanted::decode).forEach(each -> all.putIfAbsent(each.path(), each));
        }
        return opened -> new MemberContents(opened, file, options, all);
    }

    /** Collective, and otherwise as {@link Loader#create}. */
    public List<Object> create(
            String call, Path file, Class<?> type, Function<Predicate<String>, List<Finding>> replace) {
        return run(call, file, new LoadRequest.Created(mapper, type, replace), () -> contents(file, null, List.of()));
    }

    private List<Object> run(
            String call, Path file, LoadRequest request, Supplier<Function<ForeignFile, Contents>> contents) {
        List<ImportSource> opened = new ArrayList<>();
        LoadAudit audit = new LoadAudit(call, commits.safeguard(), false, new LoadedState());
        LoadAttempt.Conclusion conclusion = (same, readings) -> {
            audit.checkImport(opened.get(0).contents().notes());
            return ByteBuffer.allocate(0);
        };
        LoadAttempt load = new LoadAttempt(
                session.context(),
                conclusion,
                () -> new Restart(open(file, contents.get(), opened)),
                false,
                request,
                audit);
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

    private CellSource open(Path file, Function<ForeignFile, Contents> contents, List<ImportSource> opened) {
        ImportSource source = ImportSource.of(
                ForeignFile.openToImport(session.storage(), file),
                file,
                contents,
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
