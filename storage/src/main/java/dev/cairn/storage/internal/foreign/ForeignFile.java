package dev.cairn.storage.internal.foreign;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.LimitException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Value;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A plain HDF5 or netCDF-4 file, open for reading by one thread at a time. Paths are absolute. Nothing outside the
 * file is read but the sources of the virtual datasets that Cairn writes, and an object that cannot be read spoils only what lies below it.
 *
 * <p>Damage throws a {@link DamagedCheckpointException}, what is absent or unsupported a {@link SchemaException}, what
 * is too large a {@link LimitException}, and a failed read a {@link StorageException}.
 */
public final class ForeignFile implements AutoCloseable {
    /** So many unwritten chunks, or bytes, take seconds to read. */
    private static final double HOLLOW_CHUNKS = 0x1p24;

    private static final double HOLLOW_BYTES = 0x1p35;

    /** More than any codec achieves. */
    private static final double MOST_COMPRESSION = 0x1p16;

    private static final double VIRTUAL_BYTES = 0x1p44;

    private final long size;
    private final AddressSpace source;
    private final GroupHierarchy hierarchy;
    private final ChunkDecoder decoder;

    private final SourceFiles sources;

    /** The array that was asked for last, since a view of many parts takes long to parse. */
    private @Nullable ForeignArray last;

    private ForeignFile(Storage storage, OpenFile file, boolean unfolds, int depth) {
        FileStart start = FileStart.of(file);
        sources = new SourceFiles(this, file.path(), depth, other -> open(storage, other, unfolds, depth + 1));
        size = file.size();
        source = start.source();
        hierarchy = new GroupHierarchy(source, start.root(), unfolds);
        decoder = new ChunkDecoder(source);
    }

    /** Reads the groups and the headers of the datasets, but no chunk index and no value. */
    public static ForeignFile open(Storage storage, Path path) {
        return open(storage, path, false, 0);
    }

    /** The same, with texts of a fixed length and complex numbers as arrays that have a further axis. */
    public static ForeignFile openToImport(Storage storage, Path path) {
        return open(storage, path, true, 0);
    }

    private static ForeignFile open(Storage storage, Path path, boolean unfolds, int depth) {
        OpenFile file = OpenFile.toRead(storage, path);
        try {
            return Refusal.naming(path, "/", () -> new ForeignFile(storage, file, unfolds, depth));
        } catch (RuntimeException | Error e) {
            file.abandon();
            throw e;
        }
    }

    /** The numeric datasets that can be read, sorted. */
    public List<String> arrays() {
        return paths(item -> item.links() == null && item.refusal() == null);
    }

    /** The groups but the root, sorted. */
    public List<String> groups() {
        return paths(item -> item.links() != null);
    }

    /** Every other path but a named type, sorted, with the reason and a remedy. {@link #array} throws the same for it or a path below. */
    public Map<String, String> unreadable() {
        Map<String, String> reasons = new TreeMap<>();
        hierarchy.paths.forEach((path, item) -> {
            if (item.refusal() != null && !item.refusal().reason.equals(StoredDataset.NAMED_TYPE)) {
                reasons.put(path, item.refusal().reason);
            }
        });
        return Collections.unmodifiableMap(reasons);
    }

    public ForeignArray array(String path) {
        ForeignArray array = last != null && last.path.equals(path) ? last : parse(path);
        // A source in this file must not displace the dataset that shows it.
        last = array.isVirtual() ? array : last;
        return array;
    }

    /** A dataset that is no array of plain numbers, or of complex numbers; null if it cannot be read in this way either. */
    public @Nullable Records records(String path) {
        GroupHierarchy.Item item = hierarchy.paths.get(path);
        if (item == null || item.address() == Cursor.UNDEFINED || item.links() != null) {
            return null;
        }
        try {
            return source.call(path, () -> {
                Messages header = new Messages(source, item.address());
                StoredType type = TypeParser.parse(header.one(Messages.DATATYPE));
                StoredDataset dataset = StoredDataset.of(source, header, TypeParser.bytesOf(type));
                Supplier<List<String>> axes =
                        () -> AxisNames.of(source, hierarchy, item.address(), dataset.shape().length, 1);
                return new Records(source, new ForeignArray(path, source, decoder, dataset, axes, sources), type);
            });
        } catch (SchemaException | LimitException | DamagedCheckpointException e) {
            // unreadable() has the reason.
            return null;
        }
    }

    /** For each axis of an array, a number that all axes of its dimension scale share; -1 if it has no scale. */
    public long[] scalesOf(String path) {
        ForeignArray array = array(path);
        return source.call(
                path,
                () -> AxisNames.scalesOf(
                        source, hierarchy.get(path).address(), array.shape().length - (array.folded() > 0 ? 1 : 0)));
    }

    boolean isVirtual(String path) {
        return StoredDataset.of(source, new Messages(source, hierarchy.get(path).address()), hierarchy.unfolds)
                        .layout()
                        .virtual()
                != null;
    }

    private ForeignArray parse(String path) {
        return source.call(path, () -> {
            GroupHierarchy.Item item = hierarchy.get(path);
            if (item.refusal() != null) {
                throw item.refusal();
            }
            if (item.links() != null) {
                throw Refusal.unsupported("it is a group; name one of its datasets");
            }
            StoredDataset dataset = StoredDataset.of(source, new Messages(source, item.address()), hierarchy.unfolds);
            Supplier<List<String>> axes = () -> AxisNames.of(
                    source, hierarchy, item.address(), dataset.shape().length, dataset.folded() > 0 ? 1 : 0);
            return new ForeignArray(path, source, decoder, dataset, axes, sources);
        });
    }

    /** Refuses to have these arrays read whole if they declare far more than the file can hold, which could take years. */
    public void refuseIfHollow(List<String> paths) {
        double chunksLeft = HOLLOW_CHUNKS + (double) size;
        double bytesLeft = HOLLOW_BYTES + (double) size * MOST_COMPRESSION;
        for (String path : paths) {
            ForeignArray array = array(path);
            // The cells of a virtual dataset are in other files.
            if (array.isVirtual() && array.bytes() <= VIRTUAL_BYTES) {
                continue;
            }
            chunksLeft -= array.chunks();
            bytesLeft -= array.bytes();
            if (chunksLeft < 0 || bytesLeft < 0) {
                source.call(path, () -> {
                    throw Refusal.limit("the arrays up to it are nearly all unwritten, and declare over 2^24 chunks or"
                            + " 32 GiB more than the file can hold; read the regions that you need");
                });
            }
        }
    }

    /** The attributes of the root, a group or any dataset that can be read, sorted by name. */
    public Map<String, Value> attributes(String path) {
        return readAttributes(path, new HashMap<>());
    }

    /** The other attributes, with the reason and a remedy. */
    public Map<String, String> unreadableAttributes(String path) {
        Map<String, String> unreadable = new TreeMap<>();
        readAttributes(path, unreadable);
        return Collections.unmodifiableMap(unreadable);
    }

    @Override
    public void close() {
        sources.close();
        decoder.release();
        source.close();
    }

    /** Returns the values, and adds the reason for each other attribute to {@code unreadable}. */
    private Map<String, Value> readAttributes(String path, Map<String, String> unreadable) {
        return source.call(path, () -> {
            GroupHierarchy.Item item = hierarchy.get(path);
            if (item.address() == Cursor.UNDEFINED && item.refusal() != null) {
                throw item.refusal();
            }
            Map<String, Value> values = new TreeMap<>();
            StoredAttribute.forEach(source, item.address(), attribute -> {
                String name = attribute.name();
                Refusal.damagedUnless(
                        !values.containsKey(name) && !unreadable.containsKey(name), "two attributes have one name");
                try {
                    values.put(name, Refusal.checking(() -> ValueReader.read(source, attribute)));
                } catch (Refusal refusal) {
                    unreadable.put(name, refusal.reason);
                }
            });
            return Collections.unmodifiableMap(values);
        });
    }

    private List<String> paths(Predicate<GroupHierarchy.Item> wanted) {
        return hierarchy.paths.entrySet().stream()
                .filter(entry -> wanted.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
