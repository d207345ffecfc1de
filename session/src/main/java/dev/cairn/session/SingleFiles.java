package dev.cairn.session;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.session.internal.exchange.Threads;
import dev.cairn.session.internal.reader.Readers;
import dev.cairn.storage.internal.bucket.BucketStorage;
import dev.cairn.storage.internal.bucket.Buckets;
import dev.cairn.storage.internal.bucket.FileUpload;
import dev.cairn.storage.internal.bucket.Requests;
import dev.cairn.storage.internal.directory.DirectoryStore;
import dev.cairn.storage.internal.directory.Form;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.NetworkStorage;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Opens and joins single checkpoints, with no factory. */
record SingleFiles(List<StorageLayer> layers, Buckets buckets) {
    static SingleFiles through(List<StorageLayer> layers) {
        return new SingleFiles(layers, new Buckets(Buckets.TIMEOUT));
    }

    CheckpointReader open(Path file) {
        Storage storage = storage();
        return Readers.open(storeBeside(file, storage), storage, Threads.byDefault(layers), file);
    }

    CheckpointReader openUnchecked(Path file) {
        return Readers.openUnchecked(storage(), file);
    }

    void join(Path checkpoint, Path out) {
        Storage storage = storage();
        UUID id = UUID.randomUUID();
        if (!(out instanceof ObjectPath object)) {
            storeBeside(out, storage).join(checkpoint, out, id);
            return;
        }
        DirectoryStore.checkIsFree(storage, out);
        // A join does not write in order, and an upload must.
        Path copy = Path.of(System.getProperty("java.io.tmpdir"), "cairn-join-" + id + ".h5");
        storeBeside(copy, storage).join(checkpoint, copy, id);
        try (OpenFile file = OpenFile.toRead(storage, copy)) {
            FileUpload.run(requests(), file, object);
        } finally {
            Io.run("remove", copy, () -> storage.delete(copy));
        }
    }

    private static DirectoryStore storeBeside(Path file, Storage storage) {
        return new DirectoryStore(storage, file.resolveSibling(""), Form.ANY, warning -> {});
    }

    private Storage storage() {
        return new BucketStorage(NetworkStorage.of(layers, 0, directory -> {}), !layers.isEmpty(), this::requests);
    }

    private Requests requests() {
        return new Requests(buckets, Environment.REAL, Buckets.TIMEOUT, warning -> {});
    }
}
