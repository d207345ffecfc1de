package dev.cairn.api;

/** What the cells of a stored array hold. */
public enum CellType {
    /** One number, or a line of components. */
    NUMBERS,
    /** Components along several axes. */
    TENSOR,
    /** Complex numbers. A {@link CheckpointReader} gives their two parts as a last axis. */
    COMPLEX,
    /** Texts. A {@link CheckpointReader} gives their bytes of UTF-8, padded with zeros, as a last axis. */
    TEXT
}
