package dev.cairn.api;

import java.util.List;
import java.util.Map;

/**
 * Reads one checkpoint, with no session and none of the application's classes. All calls are local, and none changes
 * the file. A reader is for one thread at a time.
 *
 * <p>Any call throws {@link SchemaException} for what the checkpoint does not hold, and
 * {@link DamagedCheckpointException} for bytes that fail their checksum.
 */
public interface CheckpointReader extends AutoCloseable {
    /** What the checkpoint says about itself. */
    Checkpoint checkpoint();

    /** The paths of all arrays, sorted. */
    List<String> arrays();

    /** The paths of all groups that objects were stored in, sorted. */
    List<String> groups();

    /** The global shape of an array, with its component axis. */
    long[] shape(String path);

    /** The primitive type of an array's elements, such as {@code double.class}. */
    Class<?> elementType(String path);

    /** The shape of the boxes in which an array is stored. A read is cheapest if it takes them whole. */
    default long[] chunkShape(String path) {
        return shape(path);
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

    /**
     * The attributes of a group or an array; those of {@code "/"} are the tags. Numbers are boxed, arrays of primitives
     * stay arrays, other sequences are lists, records and maps are maps, and all else is a string. A null attribute is
     * left out.
     */
    Map<String, Object> attributes(String path);

    /** Checks every checksum in the file. */
    void verify();

    @Override
    void close();
}
