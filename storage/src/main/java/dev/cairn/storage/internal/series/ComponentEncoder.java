package dev.cairn.storage.internal.series;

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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Encodes a file of virtual datasets that split or join components: the superblock, a run of indices, and then all objects. */
public final class ComponentEncoder {
    private static final String INDICES = "/indices";

    private final ObjectTree objects = new ObjectTree();
    private final List<Mappings.Slice> slices = new ArrayList<>();
    private int indices;

    /** The root gets an attribute of this name. */
    public ComponentEncoder(String mark) {
        objects.attribute("/", mark, new Value.Text("cairn series"));
    }

    /** Adds one index of an axis of an array, or with -1 all of it, to the next dataset. */
    public void addComponent(String array, long[] shape, int axis, long index) {
        slices.add(new Mappings.Slice(array, shape, axis, index));
    }

    /** Makes a dataset of the components that were added, with zeros after them up to {@code width}. */
    public void finishDataset(String path, String file, ElementType type, int width) {
        Mappings.Slice first = slices.get(0);
        long[] shape = LongStream.concat(
                        IntStream.range(0, first.shape().length)
                                .filter(axis -> axis != first.axis())
                                .mapToLong(axis -> first.shape()[axis]),
                        LongStream.of(width))
                .toArray();
        objects.virtual(
                new ArrayDescription(path, ArrayTraits.plain(type), shape),
                new HeapObject.Small(Mappings.ofComponents(shape, file, slices)),
                width > slices.size());
        slices.clear();
    }

    public void addIndices(String path, int count) {
        indices = Math.max(indices, count);
        addComponent(INDICES, new long[] {count}, -1, 0);
        finishDataset(path, Mappings.SAME_FILE, ElementType.INT, 1);
    }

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
