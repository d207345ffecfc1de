package dev.cairn.storage.internal.hdf5;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The attributes by which HDF5 and netCDF know dimension scales, and the datasets that use them. */
final class ScaleAttributes {
    private static final int STRING_V1 = 0x13;
    private static final int VARIABLE_LENGTH_V1 = 0x19;
    private static final int OBJECT_REFERENCE_V1 = 0x17;

    private ScaleAttributes() {}

    /** How netCDF marks an axis that has no coordinates. */
    static String withoutCoordinates(long length) {
        return String.format(Locale.ROOT, "This is a netCDF dimension but not a netCDF variable.%10d", length);
    }

    /** Adds those of a scale, if there is a name, and those that point to the scales at these addresses. */
    static void add(@Nullable String name, long[] scales, NamedMessages attributes, GlobalHeap heap) {
        if (name != null) {
            addText("CLASS", "DIMENSION_SCALE", attributes);
            addText("NAME", name, attributes);
        }
        if (scales.length > 0) {
            Output type = new Output(0, 24)
                    .u32(VARIABLE_LENGTH_V1)
                    .u32(GlobalHeap.REFERENCE_BYTES)
                    .u32(OBJECT_REFERENCE_V1)
                    .u32(Long.BYTES);
            Output out = AttributeMessage.start(
                    attributes, NamedMessages.encodeName("DIMENSION_LIST"), type.toArray(), new long[] {scales.length});
            for (long scale : scales) {
                heap.add(new Output(0, 16).u64(scale).toArray(), 1, out);
            }
        }
    }

    /** The libraries take only a string that ends in a NUL. */
    private static void addText(String name, String text, NamedMessages attributes) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        byte[] type = new Output(0, 16).u32(STRING_V1).u32(bytes.length + 1L).toArray();
        AttributeMessage.start(attributes, NamedMessages.encodeName(name), type, new long[0])
                .bytes(bytes)
                .u8(0);
    }
}
