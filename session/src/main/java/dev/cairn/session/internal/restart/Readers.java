package dev.cairn.session.internal.restart;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.io.Storage;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.storage.internal.directory.Listing;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.format.Catalog;
import dev.cairn.storage.internal.format.CheckpointFile;
import java.nio.file.Path;
import java.time.Duration;

/** Opens the right reader for a file. */
public final class Readers {
    private Readers() {}

    /** A file that is, or ever was, a checkpoint must pass as one; any other is read as plain HDF5. */
    public static CheckpointReader open(Storage storage, Path path) {
        CheckpointFile file;
        try {
            file = CheckpointFile.open(storage, path);
        } catch (DamagedCheckpointException damage) {
            if (CheckpointFile.hasMagic(storage, path)) {
                throw damage;
            }
            ForeignFile foreign;
            try {
                foreign = ForeignFile.open(storage, path);
            } catch (DamagedCheckpointException e) {
                throw Listing.sequenceOf(path).isPresent() ? damage : e;
            }
            if (foreign.groups().contains(FormerCheckpoint.OWN)
                    || foreign.unreadable().keySet().stream()
                            .anyMatch(name -> name.equals("/") || !OpenImport.isUsers(name))) {
                foreign.close();
                throw damage;
            }
            return asPlain(foreign, path);
        }
        try {
            Peers peers = alone();
            Catalog catalog = Catalog.decode(new Decoder(file.catalog()), file.version());
            return new LocalReader(new OpenCheckpoint(file, file.summary(), catalog, peers), peers);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public static CheckpointReader openUnchecked(Storage storage, Path path) {
        return asPlain(ForeignFile.open(storage, path), path);
    }

    private static CheckpointReader asPlain(ForeignFile file, Path path) {
        Peers peers = alone();
        return new ImportReader(OpenImport.of(file, path, peers), peers);
    }

    private static Peers alone() {
        return Peers.of(
                Channel.open(Endpoint.solo(), Duration.ofHours(1), warning -> {}),
                new SlabPool(),
                null,
                progress -> {});
    }
}
