package dev.cairn.storage.internal.hdf5;

import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Encodes the heap object that tells a virtual dataset where its cells are: a count, the mappings, and a checksum. A mapping
 * is a file, a dataset, the cells there and the cells here.
 */
public final class Mappings {
    /** What one index of a first axis shows. The file's name is relative to the directory of the file that is being written. */
    public record Layer(long index, String file, String path) {}

    /** One index of an axis of a dataset, or all of it if the axis is -1. */
    public record Slice(String path, long[] shape, int axis, long index) {}

    public static final int COUNT_BYTES = 9;
    public static final int CHECKSUM_BYTES = 4;

    /** The file that has the virtual dataset. */
    public static final String SAME_FILE = ".";

    private static final int VERSION = 0;
    private static final int SELECT_HYPERSLAB = 2;
    private static final int SELECT_ALL = 3;
    private static final int NARROW_BOXES = 1;
    private static final int REGULAR_BOXES = 2;
    private static final int WIDE_BOXES = 3;
    private static final int REGULAR = 1;
    private static final long MAX_NARROW = 0xffff_fff0L;

    private Mappings() {}

    /** A whole object, in which each index of the first axis shows a whole dataset. */
    public static byte[] ofLayers(long[] shape, List<Layer> layers) {
        Output out = new Output(0, 256).bytes(count(layers.size()));
        for (Layer layer : layers) {
            out.bytes(name(layer.file())).bytes(name(layer.path()));
            out.u32(SELECT_ALL).u32(1).u64(0); // version 1, and no details
            slice(shape, 0, layer.index(), out);
        }
        out.seal(0);
        return out.toArray();
    }

    /** A whole object, in which the first indices of the last axis each show one slice of a dataset. */
    public static byte[] ofComponents(long[] shape, String file, List<Slice> components) {
        Output out = new Output(0, 256).bytes(count(components.size()));
        for (int index = 0; index < components.size(); index++) {
            Slice source = components.get(index);
            out.bytes(name(file)).bytes(name(source.path()));
            slice(source.shape(), source.axis(), source.index(), out);
            slice(shape, shape.length - 1, index, out);
        }
        out.seal(0);
        return out.toArray();
    }

    private static void slice(long[] shape, int cut, long index, Output out) {
        out.u32(SELECT_HYPERSLAB).u32(REGULAR_BOXES).u8(REGULAR);
        out.u32(Integer.BYTES + 4L * Long.BYTES * shape.length).u32(shape.length);
        for (int axis = 0; axis < shape.length; axis++) {
            // start, stride, count, block
            out.u64(axis == cut ? index : 0).u64(1).u64(1).u64(axis == cut ? 1 : shape[axis]);
        }
    }

    public static byte[] count(int mappings) {
        return new Output(0, 24).u8(VERSION).u64(mappings).toArray();
    }

    /** A single percent sign would start a pattern. */
    public static byte[] name(String name) {
        return (name.replace("%", "%%") + "\0").getBytes(StandardCharsets.UTF_8);
    }

    /** The bytes of one coordinate in a list of boxes. HDF5 1.10 reads 4, and only 1.12 reads 8. */
    public static int coordinateBytes(long[] shape, long boxes) {
        long largest = boxes * shape.length * 2 * Integer.BYTES;
        for (long length : shape) {
            largest = Math.max(largest, length);
        }
        return largest > MAX_NARROW ? Long.BYTES : Integer.BYTES;
    }

    /** Starts a selection. Each of its boxes follows as the coordinates of its first cell, and then of its last. */
    public static byte[] boxes(int axes, long count, int coordinateBytes) {
        Output out = new Output(0, 40).u32(SELECT_HYPERSLAB);
        if (coordinateBytes == Long.BYTES) {
            return out.u32(WIDE_BOXES).u8(0).u8(Long.BYTES).u32(axes).u64(count).toArray();
        }
        out.u32(NARROW_BOXES).u32(0).u32(2 * Integer.BYTES * (1 + count * axes));
        return out.u32(axes).u32(count).toArray();
    }
}
