package dev.cairn.session;

import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.storage.internal.directory.Retention;
import dev.cairn.storage.internal.format.Alignment;
import dev.cairn.storage.internal.io.LocalStorage;
import java.time.Duration;
import java.util.List;

/** What a builder was told, its directory aside. */
record Settings(
        Retention retention,
        Duration timeout,
        Alignment alignment,
        List<StorageLayer> layers,
        Listeners listeners,
        Mapper mapper) {
    /** The stack of I/O layers for one rank. */
    Storage storage(int rank) {
        Storage storage = new LocalStorage();
        for (StorageLayer layer : layers) {
            storage = layer.wrap(storage, rank);
        }
        return storage;
    }
}
