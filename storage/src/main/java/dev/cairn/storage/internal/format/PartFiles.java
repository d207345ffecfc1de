package dev.cairn.storage.internal.format;

import dev.cairn.api.CairnException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The parts of an open checkpoint. Each is checked as it is opened, and only so many stay open. Thread-safe. */
final class PartFiles {
    private static final int MAX_OPEN = 64;

    /** The ranks may be threads of one process. */
    private static final int MAX_HELD_BY_ALL = 2048;

    private static final class Opened {
        final OpenFile file;
        final Header header;
        int users;

        Opened(OpenFile file, Header header) {
            this.file = file;
            this.header = header;
        }
    }

    private final Storage storage;
    private final Path top;
    private final Path folder;
    private final PartList list;
    private final @Nullable Path[] paths;

    /** For each part, the length of those before it. */
    private final long[] starts;

    /** By their place in the list, with the last used at the end. */
    private final Map<Integer, Opened> opened = new LinkedHashMap<>(16, 0.75f, true);

    PartFiles(Storage storage, Path top, PartList list) {
        this.storage = storage;
        this.top = top;
        this.list = list;
        paths = new Path[list.parts().size()];
        folder = LocalStorage.targetOf(top).resolveSibling(list.folder());
        starts = new long[list.parts().size() + 1];
        for (int index = 0; index < list.parts().size(); index++) {
            starts[index + 1] =
                    Math.addExact(starts[index], list.parts().get(index).length());
        }
    }

    private int indexAt(long address) {
        int index = list.indexOf(Part.numberAt(address));
        if (index < 0) {
            throw CheckpointFile.damage(top, "a chunk lies in a part that it does not have");
        }
        return index;
    }

    Path pathAt(long address) {
        return pathOf(indexAt(address));
    }

    private Path pathOf(int index) {
        Path path = paths[index];
        if (path == null) {
            path = folder.resolve(FileNames.part(list.parts().get(index).number()));
            paths[index] = path;
        }
        return path;
    }

    /** Where an address would be if the parts lay end to end. */
    long positionOf(long address) {
        return starts[indexAt(address)] + Part.offsetAt(address);
    }

    /** The address after the part that has this one. */
    long endAt(long address) {
        return address
                - Part.offsetAt(address)
                + list.parts().get(indexAt(address)).length();
    }

    void read(ByteBuffer into, long address) {
        use(indexAt(address), part -> CheckpointFile.readWhole(part.file, into, Part.offsetAt(address)));
    }

    /** As {@link StoredCheckpoint#hold}. Of many parts, a lone reader only looks for the names, and several find out as they read. */
    void hold(int ranks) {
        int count = list.parts().size();
        if (count <= MAX_OPEN && (long) count * ranks <= MAX_HELD_BY_ALL) {
            for (int index = 0; index < count; index++) {
                use(index, part -> {});
            }
        } else if (ranks == 1) {
            Set<String> names = new HashSet<>(Io.namesIn(storage, folder));
            for (int index = 0; index < count; index++) {
                if (!names.contains(FileNames.part(list.parts().get(index).number()))) {
                    throw missing(index);
                }
            }
        }
    }

    /** Checks the HDF5 structures of one rank's share of the parts. */
    void verifyStructures(int rank, int ranks) {
        for (int index = rank; index < list.parts().size(); index += ranks) {
            use(index, part -> {
                CheckpointFile file = new CheckpointFile(storage, part.file, part.header);
                file.verifyStructures();
                new Decoder(file.catalog())
                        .list(Section::decode)
                        .forEach(nodes ->
                                file.verify(nodes.address(), nodes.end(), nodes.checksum(), "an HDF5 chunk index"));
            });
        }
    }

    private void use(int index, Consumer<Opened> work) {
        Opened part = take(index, null);
        if (part == null) {
            Opened fresh = open(index);
            part = Objects.requireNonNull(take(index, fresh));
            if (!part.equals(fresh)) {
                fresh.file.abandon();
            }
        }
        try {
            work.accept(part);
        } finally {
            giveBack(part).forEach(OpenFile::abandon);
        }
    }

    private synchronized @Nullable Opened take(int index, @Nullable Opened fresh) {
        Opened part = opened.computeIfAbsent(index, key -> fresh);
        if (part != null) {
            part.users++;
        }
        return part;
    }

    /** Returns the files to close. */
    private synchronized List<OpenFile> giveBack(Opened part) {
        part.users--;
        return opened.size() > MAX_OPEN ? shrinkTo(MAX_OPEN) : List.of();
    }

    private synchronized List<OpenFile> shrinkTo(int count) {
        List<OpenFile> idle = new ArrayList<>();
        for (Iterator<Opened> oldest = opened.values().iterator(); oldest.hasNext() && opened.size() > count; ) {
            Opened part = oldest.next();
            if (part.users == 0 || count == 0) {
                oldest.remove();
                idle.add(part.file);
            }
        }
        return idle;
    }

    private Opened open(int index) {
        OpenFile file = OpenFile.toReadIfPresent(storage, pathOf(index));
        if (file == null) {
            throw missing(index);
        }
        try {
            return new Opened(file, list.parts().get(index).check(file));
        } catch (RuntimeException | Error e) {
            file.abandon();
            throw e;
        }
    }

    /** Retention takes the top file away first, so a part that has gone after that is no damage. */
    private CairnException missing(int index) {
        try (OpenFile again = OpenFile.toReadIfPresent(storage, top)) {
            return again == null
                    ? new StorageException(
                            top + " was deleted while it was being read. Try again, or pin it first",
                            new NoSuchFileException(top.toString()))
                    : new DamagedCheckpointException(
                            top + " is damaged: its part " + pathOf(index) + " is missing. The folder " + list.folder()
                                    + " must stay beside it. Put the part back, or use an earlier checkpoint");
        }
    }

    void close() {
        shrinkTo(0).forEach(OpenFile::abandon);
    }
}
