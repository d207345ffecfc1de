package dev.cairn.spring;

import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageLayer;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Remembers the files that this application publishes, so that the watcher does not take them for another's. They are
 * noted before they get their name, because the watcher may see one before its commit has returned.
 */
final class OwnCheckpoints {
    private final RecentSet<FileStamp> stamps = new RecentSet<>();

    boolean contains(FileStamp stamp) {
        return stamps.contains(stamp);
    }

    /** It reads the file system itself, so it must be the lowest layer. */
    StorageLayer layer() {
        return (below, rank) -> new ForwardingStorage(below) {
            @Override
            public void link(Path existing, Path name) throws IOException {
                stamps.add(FileStamp.of(existing));
                super.link(existing, name);
            }

            @Override
            public void rename(Path from, Path to) throws IOException {
                stamps.add(FileStamp.of(from));
                super.rename(from, to);
            }
        };
    }
}
