package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.internal.ElementType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * A dataset with no cells of its own: each index of its first axis shows a whole dataset of another file. HDF5 1.10 reads it.
 *
 * @param fillBits what is read where no source is mapped, or its file is gone
 */
public record VirtualDataset(ElementType type, long[] shape, long fillBits, List<Source> sources) implements Dataset {
    /** What one index shows. The file's name is relative to the directory of the file that is being written. */
    public record Source(long index, String file, String path) {}

    private static final int FILL_DEFINED = 1 << 5;

    private static final int LAYOUT_VERSION = 4;
    private static final int VIRTUAL = 3;
    private static final int MAPPINGS_VERSION = 0;

    private static final int SELECT_HYPERSLAB = 2;
    private static final int SELECT_ALL = 3;
    /** The first version with 64-bit coordinates. */
    private static final int HYPERSLAB_VERSION = 2;

    private static final int REGULAR = 1;

    @Override
    public ObjectHeader startHeader(Output file, GlobalHeap heap) {
        Output reference = new Output(0, 2 * GlobalHeap.REFERENCE_BYTES);
        if (sources.isEmpty() || Arrays.stream(shape).anyMatch(length -> length == 0)) {
            reference.u32(0).u64(Output.UNDEFINED).u32(0);
        } else {
            heap.add(mappings(), 0, reference);
        }
        ObjectHeader header = new ObjectHeader(file);
        int fillFlags = FILL_DEFINED | DatasetMessages.ALLOCATE_BY_CHUNK;
        Output fill = DatasetMessages.describe(new Datatype.Primitive(type), shape, fillFlags, header);
        fill.u32(type.bytes()).number(fillBits, type.bytes());
        // The layout takes a heap reference without the count that it starts with.
        Output layout =
                header.message(DatasetMessages.LAYOUT).u8(LAYOUT_VERSION).u8(VIRTUAL);
        layout.bytes(reference, Integer.BYTES, GlobalHeap.REFERENCE_BYTES - Integer.BYTES);
        return header;
    }

    private byte[] mappings() {
        Output mappings = new Output(0, 256).u8(MAPPINGS_VERSION).u64(sources.size());
        for (Source source : sources) {
            name(source.file(), mappings);
            name(source.path(), mappings);
            mappings.u32(SELECT_ALL).u32(1).u64(0); // version 1, and no details
            selectLayer(source.index(), mappings);
        }
        mappings.seal(0);
        return mappings.toArray();
    }

    /** A single percent sign would start a pattern. */
    private static void name(String name, Output out) {
        out.bytes(name.replace("%", "%%").getBytes(StandardCharsets.UTF_8)).u8(0);
    }

    private void selectLayer(long index, Output out) {
        out.u32(SELECT_HYPERSLAB).u32(HYPERSLAB_VERSION).u8(REGULAR);
        out.u32(Integer.BYTES + 4L * Long.BYTES * shape.length).u32(shape.length);
        for (int axis = 0; axis < shape.length; axis++) {
            // start, stride, count, block
            out.u64(axis == 0 ? index : 0).u64(1).u64(1).u64(axis == 0 ? 1 : shape[axis]);
        }
    }
}
