package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.internal.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * A dataset with no cells of its own, which shows those of others. HDF5 1.10 reads it. Where no source is mapped, or its
 * file is gone, it has a value that stands out: NaN, the highest {@code char} or the lowest integer.
 *
 * @param element one or several of {@code type}
 * @param mappings null for none
 * @param fillsWithZero that value is 0 instead
 */
record VirtualDataset(
        ElementType type,
        Datatype element,
        long[] shape,
        @Nullable HeapObject mappings,
        boolean fillsWithZero) implements Dataset {
    private static final int FILL_DEFINED = 1 << 5;
    private static final int LAYOUT_VERSION = 4;
    private static final int VIRTUAL = 3;

    @Override
    public ObjectHeader startHeader(Output file, GlobalHeap heap) {
        Output reference = new Output(0, 2 * GlobalHeap.REFERENCE_BYTES);
        if (mappings instanceof HeapObject.Small small) {
            heap.add(small.bytes(), 0, reference);
        } else if (mappings instanceof HeapObject.Large large) {
            reference.u32(0).u64(large.address()).u32(1);
        } else {
            reference.u32(0).u64(Output.UNDEFINED).u32(0);
        }
        ObjectHeader header = new ObjectHeader(file);
        boolean isText = element instanceof Datatype.FixedText;
        Output fill = DatasetMessages.describe(
                element, shape, (isText ? 0 : FILL_DEFINED) | DatasetMessages.ALLOCATE_BY_CHUNK, header);
        if (!isText) {
            fill.u32(element.size());
            for (int done = 0; done < element.size(); done += type.bytes()) {
                fill.number(fillsWithZero ? 0 : fillBits(), type.bytes());
            }
        }
        // The layout takes a heap reference without the count that it starts with.
        Output layout =
                header.message(DatasetMessages.LAYOUT).u8(LAYOUT_VERSION).u8(VIRTUAL);
        layout.bytes(reference, Integer.BYTES, GlobalHeap.REFERENCE_BYTES - Integer.BYTES);
        return header;
    }

    private long fillBits() {
        return switch (type) {
            case DOUBLE -> Double.doubleToRawLongBits(Double.NaN);
            case FLOAT -> Float.floatToRawIntBits(Float.NaN);
            case CHAR -> Character.MAX_VALUE;
            case BOOLEAN -> 0;
            default -> 1L << (Byte.SIZE * type.bytes() - 1);
        };
    }
}
