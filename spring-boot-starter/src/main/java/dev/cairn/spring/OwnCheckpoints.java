package dev.cairn.spring;

import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageLayer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Remembers the files that this application publishes, so that the watcher does not take them for another's. They are
 * noted before they get their name, because the watcher may see one before its commit has returned.
 */
final class OwnCheckpoints {
    private static final int REMEMBERED = 65_536;

    private final Set<FileStamp> stamps = new LinkedHashSet<>();

    synchronized boolean contains(FileStamp stamp) {
        return stamps.contains(stamp);
    }

    private synchronized void add(FileStamp stamp) {
        stamps.add(stamp);
        if (stamps.size() > REMEMBERED) {
            stamps.remove(stamps.iterator().next());
        }
    }

    /** It reads the file system itself, so it must be the lowest layer. */
    StorageLayer layer() {
        return (below, rank) -> new ForwardingStorage(below) {
            @Override
            public void link(Path existing, Path name) throws IOException {
                add(FileStamp.of(existing));
                super.link(existing, name);
            }

            @Override
            public void rename(Path from, Path to) throws IOException {
                add(FileStamp.of(from));
                super.rename(from, to);
            }
        };
    }
}
