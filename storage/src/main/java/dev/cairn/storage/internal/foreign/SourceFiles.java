package dev.cairn.storage.internal.foreign;

import dev.cairn.api.StorageException;
import dev.cairn.storage.internal.hdf5.Mappings;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.LocalStorage;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The files that the virtual datasets of one file show. Only those that were used last stay open. */
final class SourceFiles {
    private static final int MAX_OPEN = 16;

    /** A series shows top files, which show parts. */
    private static final int MAX_DEPTH = 2;

    private final ForeignFile owner;
    private final Path path;
    private final int depth;
    private final Function<Path, ForeignFile> opener;
    private final Map<String, ForeignFile> opened = new LinkedHashMap<>(16, 0.75f, true);

    /** {@code depth} counts the files through which the owner was reached. */
    SourceFiles(ForeignFile owner, Path path, int depth, Function<Path, ForeignFile> opener) {
        this.owner = owner;
        this.path = path;
        this.depth = depth;
        this.opener = opener;
    }

    /** It can be read until the next call. */
    ForeignArray arrayOf(VirtualLayout.Mapping mapping) {
        boolean isHere = mapping.file().equals(Mappings.SAME_FILE);
        Refusal.damagedUnless(isHere || depth < MAX_DEPTH, "its sources lead to further sources without end");
        ForeignFile file = isHere ? owner : fileOf(mapping.file());
        Refusal.damagedUnless(!isHere || !file.isVirtual(mapping.path()), "it shows a virtual dataset of its own file");
        return file.array(mapping.path());
    }

    private ForeignFile fileOf(String name) {
        ForeignFile file = opened.get(name);
        if (file == null) {
            if (opened.size() == MAX_OPEN) {
                Iterator<ForeignFile> oldest = opened.values().iterator();
                oldest.next().close();
                oldest.remove();
            }
            Path source = LocalStorage.targetOf(path).resolveSibling(name);
            try {
                file = opener.apply(source);
            } catch (StorageException e) {
                throw Io.isAbsent(e)
                        ? Refusal.unusable("some of its cells are in " + source
                                + ", which is missing; put that file back, or make a series again without it")
                        : e;
            }
            opened.put(name, file);
        }
        return file;
    }

    void close() {
        opened.values().forEach(ForeignFile::close);
        opened.clear();
    }
}
