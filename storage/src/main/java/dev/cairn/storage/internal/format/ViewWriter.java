package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.hdf5.HeapObject;
import dev.cairn.storage.internal.hdf5.Lookup3;
import dev.cairn.storage.internal.hdf5.Mappings;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.FileNames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Adds the virtual datasets of a top file, with one mapping for each part that has chunks of the array. It streams the chunk
 * tables twice, first to count the boxes of each mapping and then to put them in place, so its memory does not follow them.
 */
final class ViewWriter {
    /** Mappings up to this size are put together in memory, and larger ones in the file. */
    private static final int WINDOW_BYTES = Lookup3.ROUND_BYTES << 14;

    private static final int STAGE_BYTES = 1 << 20;

    /** A list of boxes, which the object has twice: as the cells of the part, and as those of the view. */
    private static final class Mapping {
        final int index;
        long boxes;
        long sourceAt;
        long viewAt;
        ByteBuffer stage = ByteBuffer.allocate(0);

        Mapping(int index) {
            this.index = index;
        }
    }

    private final ObjectTree objects;
    private final OpenFile file;
    private final CRC32C checksum = new CRC32C();

    /** By the place of their part in the list; the last is for the chunks that a sparse array lacks. */
    private final @Nullable Mapping[] byPart;

    private final byte[][] fileNames;
    private final int[] partNumbers;
    private final List<Mapping> mappings = new ArrayList<>();
    private ByteBuffer window = ByteBuffer.allocate(0);
    private ByteBuffer stages = ByteBuffer.allocate(0);
    private long end;

    /** The length of the object that is being made. */
    private long length;

    /** Large mappings are written to the file from {@code start} on. */
    ViewWriter(PartList parts, ObjectTree objects, OpenFile file, long start) {
        this.objects = objects;
        this.file = file;
        end = start;
        byPart = new Mapping[parts.parts().size() + 1];
        fileNames = new byte[byPart.length][];
        partNumbers = parts.parts().stream().mapToInt(Part::number).toArray();
        String folder = parts.folder() + "/";
        Arrays.setAll(
                fileNames,
                index -> Mappings.name(
                        isZeros(index)
                                ? Mappings.SAME_FILE
                                : folder
                                        + FileNames.part(
                                                parts.parts().get(index).number())));
    }

    long end() {
        return end;
    }

    /** Of all that it has written. */
    int checksum() {
        return (int) checksum.getValue();
    }

    void add(List<StoredArray> arrays, ChunkScan scan) {
        for (int number = 0; number < arrays.size(); number++) {
            Heartbeat.count(number);
            StoredArray array = arrays.get(number);
            if (Strided.product(array.description().shape()) == 0) {
                objects.array(array.description(), null, Tail.NOWHERE);
            } else {
                objects.virtual(array.description(), mappingsOf(number, array, scan));
            }
        }
    }

    private HeapObject mappingsOf(int number, StoredArray array, ChunkScan scan) {
        ChunkGrid grid = ChunkGrid.of(array.description(), array.chunk());
        ChunkBoxes boxes = new ChunkBoxes(grid);
        scan.next(number, grid.count(), boxes.to((part, first, last) -> mappingOf(part).boxes++));
        long mostBoxes = 0;
        for (Mapping mapping : mappings) {
            mostBoxes = Math.max(mostBoxes, mapping.boxes);
        }
        int width = Mappings.coordinateBytes(boxes.shape(), mostBoxes);
        layOut(number, array, boxes.shape().length, width);
        scan.again(number, grid.count(), boxes.to((part, first, last) -> {
            Mapping mapping = mappingOf(part);
            put(first, width, mapping.stage);
            put(last, width, mapping.stage);
            if (!mapping.stage.hasRemaining()) {
                flush(mapping);
            }
        }));
        for (Mapping mapping : mappings) {
            flush(mapping);
            byPart[mapping.index] = null;
        }
        mappings.clear();
        return seal();
    }

    private boolean isZeros(int index) {
        return index == byPart.length - 1;
    }

    private Mapping mappingOf(int part) {
        int index = part == ChunkScan.ABSENT ? byPart.length - 1 : Arrays.binarySearch(partNumbers, part);
        Mapping mapping = byPart[index];
        if (mapping == null) {
            mapping = new Mapping(index);
            byPart[index] = mapping;
            mappings.add(mapping);
        }
        return mapping;
    }

    /** Puts all but the boxes and the checksum in place, and gives each mapping its share of the stages. */
    private void layOut(int number, StoredArray array, int axes, int width) {
        int boxBytes = 2 * axes * width;
        byte[] path = Mappings.name(array.description().path());
        byte[] zeros = byPart[byPart.length - 1] == null ? path : Mappings.name(addZeros(number, array));
        int startBytes = Mappings.boxes(axes, 0, width).length;
        long mostStaged = Math.max(1, STAGE_BYTES / boxBytes / mappings.size());
        long staged = 0;
        length = Mappings.COUNT_BYTES + Mappings.CHECKSUM_BYTES;
        for (Mapping mapping : mappings) {
            length += fileNames[mapping.index].length + (isZeros(mapping.index) ? zeros : path).length;
            length = Math.addExact(length, 2 * (startBytes + mapping.boxes * boxBytes));
            staged += Math.min(mostStaged, mapping.boxes) * boxBytes;
        }
        window = atLeast(window, Math.min(length, WINDOW_BYTES));
        stages = atLeast(stages, staged);
        long at = put(Mappings.count(mappings.size()), 0);
        for (Mapping mapping : mappings) {
            byte[] start = Mappings.boxes(axes, mapping.boxes, width);
            at = put(isZeros(mapping.index) ? zeros : path, put(fileNames[mapping.index], at));
            mapping.sourceAt = put(start, at);
            mapping.viewAt = put(start, mapping.sourceAt + mapping.boxes * boxBytes);
            at = mapping.viewAt + mapping.boxes * boxBytes;
            int bytes = (int) Math.min(mostStaged, mapping.boxes) * boxBytes;
            staged -= bytes;
            mapping.stage = stages.slice((int) staged, bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    /** Cells that are not mapped would read as those of a missing part do, so they are mapped to a dataset with no storage. */
    private String addZeros(int number, StoredArray array) {
        ArrayDescription like = array.description().with(null);
        String path = Tail.OWN + "/zeros/" + number;
        objects.array(new ArrayDescription(path, like.traits(), like.shape()), null, Tail.NOWHERE);
        return path;
    }

    private static ByteBuffer atLeast(ByteBuffer buffer, long bytes) {
        return buffer.capacity() >= bytes ? buffer : ByteBuffer.allocate(Math.toIntExact(bytes));
    }

    private static void put(long[] corner, int width, ByteBuffer out) {
        for (long coordinate : corner) {
            if (width == Long.BYTES) {
                out.putLong(coordinate);
            } else {
                out.putInt((int) coordinate);
            }
        }
    }

    private void flush(Mapping mapping) {
        mapping.sourceAt = put(mapping.stage.flip(), mapping.sourceAt);
        mapping.viewAt = put(mapping.stage, mapping.viewAt);
        mapping.stage.clear();
    }

    private long put(byte[] bytes, long at) {
        return put(ByteBuffer.wrap(bytes), at);
    }

    /** Puts bytes at a position in the object, and returns the position after them. */
    private long put(ByteBuffer bytes, long at) {
        if (length <= WINDOW_BYTES) {
            window.clear().put((int) at, bytes, 0, bytes.remaining());
        } else {
            file.write(bytes, end + HeapObject.START_BYTES + at);
        }
        return at + bytes.remaining();
    }

    private HeapObject seal() {
        long body = length - Mappings.CHECKSUM_BYTES;
        if (length < HeapObject.LARGE_BYTES) {
            ByteBuffer whole =
                    ByteBuffer.wrap(Arrays.copyOf(window.array(), (int) length)).order(ByteOrder.LITTLE_ENDIAN);
            return new HeapObject.Small(whole.putInt((int) body, Lookup3.hash(whole.array(), 0, (int) body))
                    .array());
        }
        HeapObject.Large object = new HeapObject.Large(end);
        append(ByteBuffer.wrap(HeapObject.Large.start(length)));
        int hash = length <= WINDOW_BYTES ? writeWindow((int) body) : readBack(body);
        append(ByteBuffer.allocate(Mappings.CHECKSUM_BYTES + (int) (-length & 7))
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, hash));
        return object;
    }

    private int writeWindow(int bytes) {
        append(window.clear().limit(bytes));
        return Lookup3.hash(window.array(), 0, bytes);
    }

    /** Takes both checksums of what was put together in the file. */
    private int readBack(long bytes) {
        Lookup3 hash = new Lookup3(bytes);
        for (long left = bytes; ; left -= WINDOW_BYTES) {
            int step = (int) Math.min(left, WINDOW_BYTES);
            CheckpointFile.readWhole(file, window.clear().limit(step), end);
            checksum.update(window);
            end += step;
            if (left == step) {
                return hash.finish(window.array(), 0, step);
            }
            hash.update(window.array(), 0, step);
        }
    }

    private void append(ByteBuffer bytes) {
        file.write(bytes, end);
        end += bytes.remaining();
        checksum.update(bytes);
    }
}
