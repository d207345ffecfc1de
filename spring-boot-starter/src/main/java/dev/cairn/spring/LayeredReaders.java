package dev.cairn.spring;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.springframework.beans.factory.BeanFactory;

/** Opens checkpoints through the application's {@link StorageLayer} beans. */
final class LayeredReaders {
    private LayeredReaders() {}

    static Function<Path, CheckpointReader> of(BeanFactory beans) {
        List<StorageLayer> layers =
                beans.getBeanProvider(StorageLayer.class).orderedStream().toList();
        return file -> Cairn.open(file, (below, rank) -> {
            Storage storage = below;
            for (StorageLayer layer : layers) {
                storage = layer.wrap(storage, rank);
            }
            return storage;
        });
    }
}
