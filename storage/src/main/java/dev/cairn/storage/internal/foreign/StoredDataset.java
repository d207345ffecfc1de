package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.foreign.StoredType.NumberType;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * What the header of a numeric dataset says. A scalar has the shape {1}.
 *
 * @param folded the length of a last axis that the file takes for one element, a text or a complex number; 0 for none
 * @param fill the stored bytes of an element that was never written
 */
record StoredDataset(NumberType number, long[] shape, DataLayout layout, Filters filters, byte[] fill, int folded) {
    /** Of a chunk that has to be decoded, and so held whole. */
    static final int MAX_FILTERED_CHUNK_BYTES = 256 << 20;

    private static final double MAX_ELEMENTS = 0x1p59;
    static final String NAMED_TYPE = "it is a named datatype, which holds no values; read a dataset that uses it";
    private static final int FILL_NEVER = 1;
    private static final int HAS_FILL_VALUE = 0x20;

    /** With {@code unfolds}, texts of a fixed length and complex numbers are read as a further axis. */
    static StoredDataset of(AddressSpace source, Messages header, boolean unfolds) {
        if (header.has(Messages.DATATYPE) && !header.has(Messages.LAYOUT) && !header.has(Messages.DATASPACE)) {
            throw Refusal.unsupported(NAMED_TYPE);
        }
        return of(source, header, TypeParser.element(header.one(Messages.DATATYPE), unfolds));
    }

    static StoredDataset of(AddressSpace source, Messages header, TypeParser.Element element) {
        int width = element.number().width() * Math.max(1, element.folded());
        StoredDataspace space = space(header);
        if (header.has(Messages.EXTERNAL_FILES)) {
            throw Refusal.unsupported("its values are in other files (external storage), which are not followed;"
                    + " bring them in with h5repack -l CONTI IN OUT");
        }
        Filters filters =
                header.has(Messages.FILTERS) ? Filters.parse(header.one(Messages.FILTERS), width) : Filters.NONE;
        boolean isFiltered = !filters.steps().isEmpty();
        DataLayout layout = DataLayout.parse(source, header.one(Messages.LAYOUT), space, width, isFiltered);
        StoredDataset dataset = new StoredDataset(
                        element.number(), space.shape(), layout, filters, fill(header, width), 0)
                .unfolded(element.folded());
        if (isFiltered && dataset.chunkBytes() > MAX_FILTERED_CHUNK_BYTES) {
            throw Refusal.limit("its filtered chunks have " + dataset.chunkBytes()
                    + " bytes, and the limit is 256 MiB; choose smaller ones with h5repack -l PATH:CHUNK=AxB IN OUT");
        }
        return dataset;
    }

    private StoredDataset unfolded(int length) {
        if (length == 0) {
            return this;
        }
        int width = number.width();
        if (!Arrays.equals(fill, 0, fill.length - width, fill, width, fill.length)) {
            throw Refusal.unsupported(
                    "it holds texts, complex numbers or compounds with a fill value; store it without one");
        }
        DataLayout parts = new DataLayout(
                with(layout.chunk(), length),
                cell -> layout.index().find(Arrays.copyOf(cell, cell.length - 1)),
                layout.compact(),
                layout.virtual());
        return new StoredDataset(number, with(shape, length), parts, filters, Arrays.copyOf(fill, width), length);
    }

    private static long[] with(long[] shape, long last) {
        return LongStream.concat(LongStream.of(shape), LongStream.of(last)).toArray();
    }

    long chunkBytes() {
        return Strided.product(layout.chunk()) * number.width();
    }

    private static StoredDataspace space(Messages header) {
        StoredDataspace space = StoredDataspace.parse(header.one(Messages.DATASPACE));
        if (space.isNull()) {
            throw Refusal.unsupported("it has no shape and no values (a null dataspace); store it with a shape");
        }
        double elements = 1;
        for (long length : space.shape()) {
            elements *= (double) Math.max(1, length);
        }
        if (elements > MAX_ELEMENTS) {
            throw Refusal.limit("its shape " + Arrays.toString(space.shape())
                    + " has over 2^59 elements; unless the file is damaged, store a smaller part");
        }
        return space.shape().length == 0 ? new StoredDataspace(new long[] {1}, new long[] {1}, false) : space;
    }

    /** Where a file asks never to fill, HDF5 leaves the reader's memory as it is, and h5py shows zeros. */
    private static byte[] fill(Messages header, int width) {
        Cursor in;
        if (header.has(Messages.FILL_VALUE)) {
            in = header.one(Messages.FILL_VALUE);
            boolean old = in.version(1, 3, "fill value") < 3;
            int flags = in.u8();
            int time = old ? in.u8() : (flags >> 2) & 3;
            if (time == FILL_NEVER || (old ? in.u8() : flags & HAS_FILL_VALUE) == 0) {
                return new byte[width];
            }
        } else if (header.has(Messages.OLD_FILL_VALUE)) {
            in = header.one(Messages.OLD_FILL_VALUE);
        } else {
            return new byte[width];
        }
        int bytes = (int) in.u32();
        Refusal.damagedUnless(bytes <= 0 || bytes == width, "its fill value is not one element");
        return bytes <= 0 ? new byte[width] : in.bytes(width);
    }
}
