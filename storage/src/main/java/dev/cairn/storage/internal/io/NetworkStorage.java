package dev.cairn.storage.internal.io;

import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.api.io.StorageLayer;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The top of the stack of layers, which makes up for two habits of network file systems.
 *
 * <p>NFS remembers for up to a minute that a name is absent, and which directory a name means. It forgets that when the
 * directory above is opened, so every answer that may decide something comes after opening those above it.
 *
 * <p>Some mounts cannot sync a directory, and say so with EINVAL.
 */
public final class NetworkStorage extends ForwardingStorage {
    private final Storage below;
    private final Consumer<Path> cannotSync;

    private NetworkStorage(Storage below, Consumer<Path> cannotSync) {
        super(below);
        this.below = below;
        this.cannotSync = cannotSync;
    }

    /** Stacks the layers of one rank on the file system. {@code cannotSync} hears of each sync that a mount has declined. */
    public static Storage of(List<StorageLayer> layers, int rank, Consumer<Path> cannotSync) {
        Storage storage = new LocalStorage();
        for (StorageLayer layer : layers) {
            storage = layer.wrap(storage, rank);
        }
        return new NetworkStorage(storage, cannotSync);
    }

    /** A layer may cache names too, and can only be asked to list. */
    private void refreshLayers(Path path) {
        Path parent = path.toAbsolutePath().getParent();
        if (parent != null && !(below instanceof LocalStorage)) {
            for (Path step : LocalStorage.stepsTo(parent)) {
                try {
                    below.list(step);
                } catch (IOException | RuntimeException e) {
                    // As above.
                }
            }
        }
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        LocalStorage.refresh(directory);
        refreshLayers(directory);
        return super.list(directory);
    }

    @Override
    public StorageFile create(Path file) throws IOException {
        LocalStorage.refresh(file);
        refreshLayers(Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file));
        return super.create(file);
    }

    @Override
    public StorageFile openToRead(Path file) throws IOException {
        LocalStorage.refresh(file);
        return openAfresh(file, () -> super.openToRead(file));
    }

    /** Every rank opens the file of each commit, and its name is new, so what is found needs no second look. */
    @Override
    public StorageFile openToWrite(Path file) throws IOException {
        return openAfresh(file, () -> super.openToWrite(file));
    }

    private StorageFile openAfresh(Path file, Io.Call<StorageFile> open) throws IOException {
        try {
            return open.call();
        } catch (NoSuchFileException e) {
            LocalStorage.refresh(file);
            refreshLayers(file);
            return open.call();
        }
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        try {
            super.syncDirectory(directory);
        } catch (IOException e) {
            if (!isInvalidArgument(e)) {
                throw e;
            }
            cannotSync.accept(directory);
        }
    }

    /** Java gives no error number, and its text is in the user's language. Linux answers a sync of /dev/null with EINVAL. */
    private static boolean isInvalidArgument(IOException failure) {
        String reason = Io.reason(failure);
        try (StorageFile device = LocalFile.open(Path.of("/dev/null"), StandardOpenOption.READ)) {
            device.sync();
        } catch (IOException sample) {
            if (reason.equals(Io.reason(sample))) {
                return true;
            }
        }
        return reason.contains("Invalid argument");
    }
}
