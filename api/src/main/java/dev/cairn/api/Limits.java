package dev.cairn.api;

/** The limits of a checkpoint. Input past one is refused before any data is written. */
public final class Limits {
    /** The axes of a {@link Block}. Components add one more. */
    public static final int AXES = 8;

    /** The arrays in one checkpoint. */
    public static final int ARRAYS = 1_000_000;

    /** The length of a name, an id or a tag's key, in bytes of UTF-8. */
    public static final int NAME_BYTES = 1024;

    /** The segments of a path. */
    public static final int PATH_DEPTH = 32;

    /** The size of one attribute, per-piece value or tag, in bytes. */
    public static final int VALUE_BYTES = 8 << 20;

    /** The size of all attributes and tags of one checkpoint, in bytes. */
    public static final int ATTRIBUTE_BYTES = 128 << 20;

    /** How deep records, lists and maps nest in one value. */
    public static final int VALUE_DEPTH = 16;

    /** The parts that one commit writes. With more ranks or hosts, neighbours share a part. */
    public static final int PARTS = 16_384;

    /** The size of one part, in bytes. */
    public static final long PART_BYTES = 1L << 44;

    private Limits() {}
}
