package dev.cairn.storage.internal.foreign;

import dev.cairn.api.CheckpointNames;
import dev.cairn.storage.internal.hdf5.Mappings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The mappings of a virtual dataset in one of the forms that Cairn writes: the view of parts, a series, and its components. */
record VirtualLayout(List<Mapping> mappings) {
    private static final int HYPERSLAB = 2;
    private static final int ALL = 3;
    private static final int REGULAR = 1;
    private static final Pattern PART = Pattern.compile("([^/]+)/part-\\d+\\.h5");

    /**
     * Some boxes of the dataset, and where their cells are.
     *
     * @param corners for each box, its first cell and then its last
     * @param isLayer there is one box, an index of the first axis, which shows all of a source with one axis less. Otherwise cells have the same coordinates in both
     */
    record Mapping(
            String file,
            String path,
            long[] corners,
            boolean isLayer,
            @Nullable Slice component) {}

    /** What one index of the last axis shows: an index of an axis of the source, or with -1 the source's own cells. */
    record Slice(int axis, long index) {}

    /** Takes the rest of a layout message. */
    static VirtualLayout parse(AddressSpace source, Cursor message, long[] shape) {
        long address = message.address();
        int index = (int) message.u32();
        if (address == Cursor.UNDEFINED) {
            return new VirtualLayout(List.of());
        }
        Cursor in = VariableData.object(source, address, index);
        Cursor sealed = in.copy();
        byte[] body = sealed.bytes(sealed.remaining() - AddressSpace.CHECKSUM_BYTES);
        AddressSpace.checkSum(body, body.length, sealed.u32(), address);
        require(in.u8() == 0);
        List<Mapping> mappings = new ArrayList<>();
        for (long left = in.length(); left > 0; left--) {
            mappings.add(mapping(in, shape));
        }
        return new VirtualLayout(mappings);
    }

    private static Mapping mapping(Cursor in, long[] shape) {
        String file = name(in);
        String path = name(in);
        if (in.copy().u32() == HYPERSLAB && in.copy().skip(Integer.BYTES).u32() == 2) {
            Slice slice = slice(in, Arrays.copyOf(shape, shape.length - 1));
            long[] here = boxes(in, shape, true);
            int last = shape.length - 1;
            require((file.equals(Mappings.SAME_FILE) || isCheckpoint(file))
                    && here[last] == here[shape.length + last]
                    && IntStream.range(0, last)
                            .allMatch(axis -> here[axis] == 0 && here[shape.length + axis] == shape[axis] - 1));
            return new Mapping(file, path, here, false, slice);
        }
        boolean isLayer = in.copy().u32() == ALL;
        long[] there = isLayer ? new long[0] : boxes(in, shape, false);
        in.skip(isLayer ? 4 * Integer.BYTES : 0);
        long[] here = boxes(in, shape, isLayer);
        Matcher part = PART.matcher(file);
        require(
                isLayer
                        ? isLayer(here, shape) && isCheckpoint(file)
                        : Arrays.equals(there, here)
                                && (file.equals(Mappings.SAME_FILE)
                                        || (part.matches() && CheckpointNames.isFolderOfParts(part.group(1)))));
        return new Mapping(file, path, here, isLayer, null);
    }

    private static boolean isCheckpoint(String file) {
        return !file.startsWith("/")
                && CheckpointNames.sequenceOf(file.substring(file.lastIndexOf('/') + 1))
                        .isPresent();
    }

    /** Takes a selection that has these lengths from 0, and perhaps one index of a further axis. */
    private static Slice slice(Cursor in, long[] cells) {
        require(in.skip(2 * Integer.BYTES).u8() == REGULAR);
        long axes = in.skip(Integer.BYTES).u32();
        require(cells.length > 0 && (axes == cells.length || axes == cells.length + 1L));
        Slice slice = new Slice(-1, 0);
        for (int axis = 0, own = 0; axis < axes; axis++) {
            long start = in.count(Long.BYTES);
            require(in.skip(Long.BYTES).bits(Long.BYTES) == 1);
            long length = in.bits(Long.BYTES);
            if (own < cells.length && start == 0 && length == cells[own]) {
                own++;
            } else {
                require(length == 1 && slice.axis() < 0 && axes > cells.length);
                slice = new Slice(axis, start);
            }
        }
        return slice;
    }

    private static boolean isLayer(long[] box, long[] shape) {
        return shape.length > 1
                && box[0] == box[shape.length]
                && IntStream.range(1, shape.length)
                        .allMatch(axis -> box[axis] == 0 && box[shape.length + axis] == shape[axis] - 1);
    }

    private static String name(Cursor in) {
        String name = in.name();
        require(!name.replace("%%", "").contains("%"));
        return name.replace("%%", "%");
    }

    private static long[] boxes(Cursor in, long[] shape, boolean isRegular) {
        require(in.u32() == HYPERSLAB);
        long version = in.u32();
        require(isRegular ? version == 2 && in.u8() == REGULAR : version == 1 || (version == 3 && in.u8() == 0));
        int width = version == 3 ? in.u8() : isRegular ? Long.BYTES : Integer.BYTES;
        in.skip(version == 1 ? 2 * Integer.BYTES : version == 2 ? Integer.BYTES : 0);
        int axes = shape.length;
        require(in.u32() == axes && width > 0);
        long count = isRegular ? 1 : in.count(width);
        Refusal.damagedUnless(count <= in.remaining() / (2L * axes * width), "its mappings are cut short");
        long[] corners = new long[(int) count * 2 * axes];
        for (int axis = 0; isRegular && axis < axes; axis++) {
            corners[axis] = in.count(width);
            require(in.skip(width).bits(width) == 1);
            corners[axes + axis] = Math.addExact(corners[axis], in.bits(width)) - 1;
        }
        for (int at = 0; at < corners.length; at++) {
            corners[at] = isRegular ? corners[at] : in.count(width);
            Refusal.damagedUnless(corners[at] >= 0 && corners[at] < shape[at % axes], "a mapping lies outside it");
        }
        return corners;
    }

    private static void require(boolean isCairns) {
        if (!isCairns) {
            throw Refusal.unsupported(
                    "it is a virtual dataset of another program, whose sources are not followed; read those, or store its values with h5py: out[name] = file[name][...]");
        }
    }
}
