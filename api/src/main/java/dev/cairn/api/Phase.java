package dev.cairn.api;

/** The parts into which a rank's time in a commit or a load is divided. They do not overlap. */
public enum Phase {
    /** Callbacks, validation, and reading or setting members. */
    PREPARE,
    /** Agreeing on the schema, and on the owner of each chunk. */
    PLAN,
    /** Copying cells between arrays and chunks, and computing checksums. */
    PACK,
    /** Sending and receiving the fragments of chunks that straddle ranks. */
    EXCHANGE,
    /** Writing cell data; in a load, reading it. */
    WRITE,
    /** The directory, the tables, the HDF5 structures and publication. */
    METADATA,
    /** Making the file and the directory durable. */
    SYNC,
    /** Waiting for other ranks, and nothing else. */
    WAIT
}
