package dev.cairn.storage.internal.bucket;

import dev.cairn.api.ObjectStore;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.storage.internal.io.ObjectPath;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** Lists, reads and deletes the objects that an {@link ObjectPath} names, and leaves every other path to the storage below. */
public final class BucketStorage extends ForwardingStorage {
    private final Supplier<Requests> source;
    private final boolean hasLayers;

    public BucketStorage(Storage files, boolean hasLayers, Supplier<Requests> requests) {
        super(files);
        this.hasLayers = hasLayers;
        source = requests;
    }

    private Requests requestsFor(ObjectPath path) {
        if (hasLayers) {
            throw new StorageException(path + " is in a bucket, and I/O layers wrap only files. Leave out the layers");
        }
        return source.get();
    }

    @Override
    public StorageFile openToRead(Path file) throws IOException {
        return file instanceof ObjectPath object ? new ObjectFile(requestsFor(object), object) : super.openToRead(file);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return directory instanceof ObjectPath folder
                ? requestsFor(folder).make(folder, client -> client.list(folder)).stream()
                        .filter(entry -> !entry.isFolder())
                        .map(ObjectStore.Entry::name)
                        .toList()
                : super.list(directory);
    }

    @Override
    public void delete(Path file) throws IOException {
        if (file instanceof ObjectPath object) {
            requestsFor(object).make(object, client -> {
                client.delete(object);
                return true;
            });
        } else {
            super.delete(file);
        }
    }
}
