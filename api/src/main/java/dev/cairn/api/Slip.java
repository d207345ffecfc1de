package dev.cairn.api;

/**
 * A kind of mistake by which a program would lose state, or restore other state than it believes.
 *
 * <p>By default Cairn warns once, and pins the checkpoint that still holds the state. With {@code
 * Cairn.builder().strict()} the call fails instead. With {@code Cairn.builder().allow(slip, paths)} the program says that
 * it means it, and gets no warning, pin or error.
 */
public enum Slip {
    /** The restored checkpoint has state that no load took, and a commit leaves it out or stores other values in its place. */
    DROPPED_STATE,

    /** After a load, some managed state is not that of the checkpoint, so the program would run on a mixture of two times. */
    MIXED_STATE,

    /** An object has no stored member or refers to state that is not managed, or a commit has nothing in it. */
    UNSTORED_STATE,

    /** A session commits objects without having loaded any, in a directory that has checkpoints. */
    FRESH_START,

    /** A load does nothing, because an earlier one has filled its objects. {@link Session#reload()} goes back. */
    REPEATED_LOAD,

    /** A load puts another array or list into a final field, or replaces a generator, so other references to it go stale. */
    REPLACED_ARRAY,

    /** A load fills one Java array, list or generator twice, for two members or two pieces. */
    SHARED_ARRAY,

    /** Several objects receive the same stored rows, which the next commit would store several times. */
    DUPLICATED_ROWS,

    /** An array is stored in other units than its member declares, and its numbers are not converted. */
    CHANGED_UNITS,

    /** A damaged checkpoint has no parent, and the load would fall back to one of an earlier run. */
    UNRELATED_FALLBACK,

    /** One of several ranks opens a session without a communicator, and so becomes a job of its own. */
    SOLO_SESSION,

    /** A load finds that no commit to the directory can succeed. Allowing this also keeps loads from probing it. */
    UNUSABLE_DIRECTORY,
    /** A session closes with work that it was about to commit. */
    UNCOMMITTED_WORK,

    /** The server of a bucket ignores {@code If-None-Match}, so two jobs could overwrite each other's checkpoints. Unless allowed, it is always an error. */
    OVERWRITING_SERVER,

    /** An import without {@link ImportOptions} takes numbers or axes as they are stored, though the file means others. */
    UNDECODED_IMPORT
}
