package dev.cairn.session;

import dev.cairn.api.LimitException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.hdf5.HeapObject;
import dev.cairn.storage.internal.hdf5.Mappings;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import dev.cairn.storage.internal.hdf5.Superblock;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Builds a small HDF5 file of virtual datasets that split or join the components of arrays in checkpoints, for viewers that
 * take only whole datasets with their components last. It copies no data of theirs. All calls are local, and for one thread at a time.
 */
public final class ComponentFile {
    /** An attribute of the root, by which such a file is known. */
    public static final String MARK = "components_of_a_series";

    /**
     * One component of an array.
     *
     * @param axis the axis that counts the components, or -1 for an array that has only one
     */
    public record Component(String array, List<Long> shape, int axis, long index) {}

    private static final String INDICES = "/indices";

    private final ObjectTree objects = new ObjectTree();
    private int datasets;
    private int indices;

    /** Starts a file of no datasets. */
    public ComponentFile() {
        objects.attribute("/", MARK, new Value.Text("cairn series"));
    }

    /**
     * Adds a dataset, and returns its path. It has the cells of the components, and a last axis of {@code width}, on which zeros follow them.
     *
     * @param file the path of the checkpoint from the directory in which this file will lie
     * @param type a primitive type that holds the components
     * @throws LimitException past {@link SeriesFile#MAX_MAPPINGS} datasets
     */
    public String add(String file, Class<?> type, List<Component> components, int width) {
        if (datasets == SeriesFile.MAX_MAPPINGS) {
            throw new LimitException("A series splits or joins at most " + datasets
                    + " arrays. Choose fewer checkpoints or fewer arrays");
        }
        Component first = components.get(0);
        long[] shape = LongStream.concat(
                        IntStream.range(0, first.shape().size())
                                .filter(axis -> axis != first.axis())
                                .mapToLong(first.shape()::get),
                        LongStream.of(width))
                .toArray();
        List<Mappings.Slice> slices = components.stream()
                .map(each -> new Mappings.Slice(
                        each.array(),
                        each.shape().stream().mapToLong(Long::longValue).toArray(),
                        each.axis(),
                        each.index()))
                .toList();
        String path = "/" + datasets++;
        ElementType element = type == boolean.class ? ElementType.BYTE : Objects.requireNonNull(ElementType.of(type));
        objects.virtual(
                new ArrayDescription(path, ArrayTraits.plain(element), shape),
                new HeapObject.Small(Mappings.ofComponents(shape, file, slices)),
                width > components.size());
        return path;
    }

    /** Adds a dataset of the numbers from 0 to {@code count - 1}, and returns its path. All such share the bytes of the longest. */
    public String addIndices(int count) {
        indices = Math.max(indices, count);
        return add(Mappings.SAME_FILE, int.class, List.of(new Component(INDICES, List.of((long) count), -1, 0)), 1);
    }

    /** Whether no dataset has been added. */
    public boolean isEmpty() {
        return datasets == 0;
    }

    /** Writes the whole file, once, and leaves the stream open. */
    public void writeTo(OutputStream out) throws IOException {
        long start = Superblock.BYTES + (long) Integer.BYTES * indices;
        if (indices > 0) {
            objects.contiguous(INDICES, ElementType.INT, new long[] {indices}, Superblock.BYTES);
        }
        ObjectTree.Encoded encoded = objects.encode(start);
        ByteBuffer rest = encoded.bytes();
        out.write(ByteBuffer.allocate(Superblock.BYTES)
                .put(Superblock.encode(encoded.rootAddress(), start + rest.remaining()))
                .array());
        DataOutputStream numbers = new DataOutputStream(new BufferedOutputStream(out));
        for (int index = 0; index < indices; index++) {
            numbers.writeInt(Integer.reverseBytes(index));
        }
        numbers.flush();
        out.write(rest.array(), rest.arrayOffset(), rest.remaining());
    }
}
