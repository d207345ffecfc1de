package dev.cairn.storage.internal.series;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.hdf5.HeapObject;
import dev.cairn.storage.internal.hdf5.Mappings;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import dev.cairn.storage.internal.hdf5.Superblock;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;

/** Encodes a series: the superblock, the times, the sequence numbers, and then all objects. */
public final class SeriesEncoder {
    private final List<Frame> frames;
    private final Map<Frame, Integer> indexes = new HashMap<>();
    private final ObjectTree objects = new ObjectTree();
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Long> scales = new HashMap<>();
    private final String timePath;

    /** Takes the frames in the order of their times. */
    public SeriesEncoder(List<Frame> frames, List<History> arrays) {
        this.frames = frames;
        frames.forEach(frame -> indexes.put(frame, indexes.size()));
        for (History array : arrays) {
            for (String path = array.path(); !path.isEmpty(); path = path.substring(0, path.lastIndexOf('/'))) {
                taken.add(path);
            }
        }
        timePath = addColumn("time", ElementType.DOUBLE, 0);
        objects.scale(timePath, frames.size());
        objects.attachScales(addColumn("sequence", ElementType.LONG, 1), List.of(timePath));
        List<Value> files = frames.stream()
                .<Value>map(frame -> new Value.Text(frame.file()))
                .toList();
        objects.attribute("/", "files", new Value.Sequence(files));
        arrays.forEach(this::addArray);
    }

    /** Adds a dataset of the root under a name that is free, and an attribute that tells the name. */
    private String addColumn(String name, ElementType type, int column) {
        String path = "/" + name;
        while (!taken.add(path)) {
            path += "_";
        }
        objects.contiguous(
                path, type, new long[] {frames.size()}, Superblock.BYTES + (long) column * Long.BYTES * frames.size());
        objects.attribute("/", name + "_dataset", new Value.Text(path));
        return path;
    }

    private void addArray(History array) {
        String path = array.path();
        History.Form form = array.form;
        long[] shape = LongStream.concat(LongStream.of(frames.size()), Arrays.stream(form.shape()))
                .toArray();
        // A boolean has no value to spare for a missing checkpoint.
        ElementType type = form.type() == ElementType.BOOLEAN ? ElementType.BYTE : form.type();
        List<Mappings.Layer> layers = array.frames.stream()
                .map(frame -> new Mappings.Layer(Objects.requireNonNull(indexes.get(frame)), frame.file(), path))
                .toList();
        objects.virtual(
                new ArrayDescription(path, ArrayTraits.plain(type), shape),
                Strided.product(shape) == 0 ? null : new HeapObject.Small(Mappings.ofLayers(shape, layers)));
        if (!form.units().isEmpty()) {
            objects.attribute(path, "units", new Value.Text(form.units()));
        }
        List<String> ofAxes = new ArrayList<>(List.of(timePath));
        for (String axis : form.axes()) {
            int index = ofAxes.size();
            ofAxes.add(scale(
                    axis.isEmpty() ? path + "_" + (index - 1) : path.substring(0, path.lastIndexOf('/') + 1) + axis,
                    shape[index]));
        }
        objects.attachScales(path, ofAxes);
    }

    /** Finds or adds the scale of an axis. netCDF knows axes by name, so none may hide that of time. */
    private String scale(String wanted, long length) {
        String path = wanted;
        while (taken.contains(path) || path.endsWith(timePath) || scales.getOrDefault(path, length) != length) {
            path += "_";
        }
        if (scales.putIfAbsent(path, length) == null) {
            objects.scale(path, length);
        }
        return path;
    }

    public void writeTo(OutputStream out) throws IOException {
        ByteBuffer start = ByteBuffer.allocate(Superblock.BYTES + 2 * Long.BYTES * frames.size())
                .order(ByteOrder.LITTLE_ENDIAN);
        ObjectTree.Encoded encoded = objects.encode(start.capacity());
        ByteBuffer rest = encoded.bytes();
        start.put(Superblock.encode(encoded.rootAddress(), (long) start.capacity() + rest.remaining()));
        frames.forEach(frame -> start.putDouble(frame.time()));
        frames.forEach(frame -> start.putLong(frame.sequence()));
        out.write(start.array());
        out.write(rest.array(), rest.arrayOffset(), rest.remaining());
    }
}
