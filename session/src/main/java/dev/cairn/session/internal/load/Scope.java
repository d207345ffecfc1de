package dev.cairn.session.internal.load;

/** What a load reads beside the cells that are wanted. */
public enum Scope {
    /** Nothing; a wanted cell that was never written is an error. */
    WANTED,
    /** Every other chunk too, to check it. */
    EVERY_CHUNK,
    /** Nothing, and a cell that was never written is zero. Only for a load on one rank. */
    WANTED_OR_ZERO
}
