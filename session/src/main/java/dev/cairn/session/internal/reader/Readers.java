package dev.cairn.session.internal.reader;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.io.Storage;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.Threads;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.imports.ImportSource;
import dev.cairn.storage.internal.imports.WholeFile;
import dev.cairn.storage.internal.store.Listing;
import dev.cairn.storage.internal.store.Store;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Opens the right reader for a file. */
public final class Readers {
    private Readers() {}

    /** A file that is, or ever was, a checkpoint must pass as one; any other is read as plain HDF5. */
    public static CheckpointReader open(Store store, Storage storage, Threads threads, Path path) {
        StoredCheckpoint file;
        try {
            file = store.open(path, 1);
        } catch (DamagedCheckpointException damage) {
            if (store.remainsOf(path).wasCheckpoint()) {
                throw damage;
            }
            ForeignFile foreign;
            try {
                foreign = ForeignFile.open(storage, path);
            } catch (DamagedCheckpointException e) {
                throw Listing.isReserved(String.valueOf(path.getFileName())) ? damage : e;
            }
            if (!foreign.groups().stream().allMatch(ImportSource::isUsers)
                    || foreign.unreadable().keySet().stream()
                            .anyMatch(name -> name.equals("/") || !ImportSource.isUsers(name))) {
                foreign.close();
                throw damage;
            }
            return new ImportReader(whole(foreign, path), alone(threads));
        }
        try {
            return new LocalReader(
                    file.source(file.catalog(), 0, 1),
                    CheckpointInfo.of(path, file.id(), file.summary(), file.size()),
                    alone(threads));
        } catch (RuntimeException | Error e) {
            file.close();
            throw e;
        }
    }

    public static CheckpointReader openUnchecked(Storage storage, Path path) {
        return new ImportReader(whole(ForeignFile.open(storage, path), path), alone(Threads.byDefault(List.of())));
    }

    private static ImportSource whole(ForeignFile file, Path path) {
        return ImportSource.of(file, path, opened -> WholeFile.raw(opened, path), 0, 1);
    }

    private static CallContext alone(Threads threads) {
        return CallContext.of(
                Channel.open(Endpoint.solo(), Duration.ofHours(1), warning -> {}),
                new SlabPool(),
                threads,
                null,
                progress -> {});
    }
}
