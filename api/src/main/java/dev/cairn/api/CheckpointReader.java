package dev.cairn.api;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads one checkpoint or plain HDF5 file, with no session and none of the application's classes. All calls are local, and none changes
 * the file. A reader is for one thread at a time.
 *
 * <p>Any call throws {@link SchemaException} for what the checkpoint does not hold, and
 * {@link DamagedCheckpointException} for bytes that fail their checksum.
 */
public interface CheckpointReader extends AutoCloseable {
    /** False for a plain HDF5 file, which has arrays and attributes, but no {@link #checkpoint()} and no checksums of Cairn's. */
    default boolean isCheckpoint() {
        return true;
    }

    /** The paths in a plain HDF5 file that {@link #arrays()} leaves out, such as datasets of text, each with the reason. */
    default Map<String, String> unreadable() {
        return Map.of();
    }

    /**
     * The same file with the values that it means by the conventions of netCDF and CF: packed numbers are unpacked, and missing
     * cells are NaN. The attributes that say how are left out. Closing either reader closes both. A checkpoint returns itself.
     *
     * @param warnings is told of an attribute that cannot be applied, when its array is first read
     */
    default CheckpointReader decoded(Consumer<String> warnings) {
        return this;
    }

    /** What the checkpoint says about itself. */
    Checkpoint checkpoint();

    /** The paths of all arrays, sorted. */
    List<String> arrays();

    /** The paths of all groups that objects were stored in, sorted; of a plain file, all groups. */
    List<String> groups();

    /** The global shape of an array, with its component axis. */
    long[] shape(String path);

    /** The primitive type of an array's elements, such as {@code double.class}. */
    Class<?> elementType(String path);

    /** The shape of the boxes in which an array is stored. A read is cheapest if it takes them whole. */
    default long[] chunkShape(String path) {
        return shape(path);
    }

    /** A name for each axis of an array; empty where it has none. An array of that name in its group holds its coordinates. */
    default List<String> axes(String path) {
        return Collections.nCopies(shape(path).length, "");
    }

    /** Which axis of an array counts the components of a cell, if any does; of several, the first. */
    default OptionalInt componentAxis(String path) {
        return OptionalInt.empty();
    }

    /** What the cells of an array hold. */
    default CellType cellType(String path) {
        return CellType.NUMBERS;
    }

    /** Whether an array may have cells that were never written. */
    default boolean isSparse(String path) {
        return false;
    }

    /**
     * Who owned which cells, in rank order, read as the stream goes. It has nothing on a plain file, an array with no
     * decomposition, a {@link Session#write} on an {@link IndexMap}, or what an older checkpoint does not record.
     */
    default Stream<OwnedRegion> owners() {
        return Stream.empty();
    }

    /** How an array is compressed. */
    default Compression compression(String path) {
        return Compression.NONE;
    }

    /**
     * Fills {@code array} with a region, reading only the chunks that it touches. A region that leaves out the component
     * axis gets all components. {@code Rows.of(n)} is the first {@code n} rows.
     *
     * @param array a primitive array, flat or nested, or an NIO buffer, of the stored type or a wider one
     */
    void read(String path, Region region, Object array);

    /** As {@link #read}, but a cell of a sparse array that was never written gives 0, as it does in other HDF5 readers. */
    default void readOrZero(String path, Region region, Object array) {
        read(path, region, array);
    }

    /**
     * The attributes of a group or an array; those of {@code "/"} are the tags. Numbers are boxed, arrays of primitives
     * stay arrays, other sequences are lists, records and maps are maps, and all else is a string. A null attribute is
     * left out.
     */
    Map<String, Object> attributes(String path);

    /**
     * The attributes in a plain HDF5 file that {@link #attributes} leaves out, such as a long double, each with the reason.
     * The references that tie an array to its dimension scales are not among them; see {@link #axes}.
     */
    default Map<String, String> unreadableAttributes(String path) {
        return Map.of();
    }

    /**
     * Checks every checksum in the file.
     *
     * @throws LimitException for a plain file whose arrays are vast and nearly all unwritten
     */
    void verify();

    /** As {@link #verify()}, and tells how far it is. */
    default void verify(ProgressListener listener) {
        verify();
    }

    @Override
    void close();
}
