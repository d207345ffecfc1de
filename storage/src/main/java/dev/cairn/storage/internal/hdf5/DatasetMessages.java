package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.geometry.Strided;
import org.jspecify.annotations.Nullable;

/**
 * The header messages of a dataset whose cells lie in this file.
 *
 * @param chunk null if the dataset is contiguous
 * @param address of the cells, or of the root of the chunk tree
 */
record DatasetMessages(Datatype type, long[] shape, long @Nullable [] chunk, Compression compression, long address)
        implements Dataset {
    static final int LAYOUT = 0x08;
    static final int ALLOCATE_BY_CHUNK = 3;

    private static final int DATASPACE = 0x01;
    private static final int DATATYPE = 0x03;
    private static final int FILL_VALUE = 0x05;
    private static final int FILTERS = 0x0b;

    private static final int FILL_VERSION = 3;
    private static final int ALLOCATE_LATE = 2;

    /** With no value set, cells that were never stored read as 0. */
    private static final int FILL_IF_SET = 2 << 2;

    private static final int LAYOUT_VERSION = 3;
    private static final int CONTIGUOUS = 1;
    private static final int CHUNKED = 2;

    private static final int FILTERS_VERSION = 2;
    private static final int DEFLATE = 1;
    private static final int SHUFFLE = 2;
    private static final int ZSTD = 32015;
    private static final String ZSTD_NAME = "zstd\0";
    private static final int OPTIONAL = 1;

    /** Adds the messages that every dataset starts with, and returns where to append a fill value. */
    static Output describe(Datatype type, long[] shape, int fillFlags, ObjectHeader header) {
        Dataspace.encode(shape, header.message(DATASPACE));
        type.encode(header.message(DATATYPE));
        return header.message(FILL_VALUE).u8(FILL_VERSION).u8(FILL_IF_SET | fillFlags);
    }

    @Override
    public ObjectHeader startHeader(Output file, GlobalHeap heap) {
        ObjectHeader header = new ObjectHeader(file);
        describe(type, shape, chunk == null ? ALLOCATE_LATE : ALLOCATE_BY_CHUNK, header);
        if (compression.codec() != Compression.Codec.NONE) {
            encodeFilters(header.message(FILTERS));
        }
        Output layout = header.message(LAYOUT).u8(LAYOUT_VERSION);
        if (chunk == null) {
            long bytes = Math.multiplyExact(Strided.product(shape), type.size());
            layout.u8(CONTIGUOUS).u64(bytes == 0 ? Output.UNDEFINED : address).u64(bytes);
        } else {
            // The bytes of an element count as a last axis.
            layout.u8(CHUNKED).u8(chunk.length + 1).u64(address);
            for (long length : chunk) {
                layout.u32(length);
            }
            layout.u32(type.size());
        }
        return header;
    }

    /** Two filters with one value each. Only a filter that is not HDF5's own has a name. */
    private void encodeFilters(Output out) {
        out.u8(FILTERS_VERSION).u8(2);
        out.u16(SHUFFLE).u16(OPTIONAL).u16(1).u32(type.size());
        if (compression.codec() == Compression.Codec.DEFLATE) {
            out.u16(DEFLATE).u16(OPTIONAL).u16(1);
        } else {
            out.u16(ZSTD).u16(ZSTD_NAME.length()).u16(OPTIONAL).u16(1).ascii(ZSTD_NAME);
        }
        out.u32(compression.level());
    }
}
