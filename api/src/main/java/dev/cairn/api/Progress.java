package dev.cairn.api;

/**
 * How far one rank is with the cells of a commit or a load.
 *
 * @param bytesTotal the chunks that this rank writes or reads, which need not be those of its own pieces
 */
public record Progress(Kind kind, int rank, long bytesDone, long bytesTotal) {
    /** The call that is under way. */
    public enum Kind {
        /** Chunks are being written. */
        COMMIT,
        /** Chunks are being read. */
        LOAD
    }
}
