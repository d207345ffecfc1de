package dev.cairn.storage.internal.hdf5;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The attributes by which HDF5 and netCDF know dimension scales, and the datasets that use them. */
final class ScaleAttributes {
    private static final int INTEGER_V1 = 0x10;
    private static final int SIGNED = 0x08 << Byte.SIZE;
    private static final int COMPOUND_V3 = 0x36;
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

    /** Adds the list of the datasets that use a scale, without which libhdf5 takes none of them for attached. */
    static void addUsers(
            List<NodeEncoder.User> users, ToLongFunction<NodeEncoder.Node> addresses, NamedMessages attributes) {
        if (users.isEmpty()) {
            return;
        }
        Output type = new Output(0, 64).u32(COMPOUND_V3 | (2 << Byte.SIZE)).u32(Long.BYTES + Integer.BYTES);
        type.ascii("dataset").u8(0).u8(0).u32(OBJECT_REFERENCE_V1).u32(Long.BYTES);
        type.ascii("dimension")
                .u8(0)
                .u8(Long.BYTES)
                .u32(INTEGER_V1 | SIGNED)
                .u32(Integer.BYTES)
                .u16(0)
                .u16(Integer.SIZE);
        Output out = AttributeMessage.start(
                attributes, NamedMessages.encodeName("REFERENCE_LIST"), type.toArray(), new long[] {users.size()});
        users.forEach(user -> out.u64(addresses.applyAsLong(user.dataset())).u32(user.axis()));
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
