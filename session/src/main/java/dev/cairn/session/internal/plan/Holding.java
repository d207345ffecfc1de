package dev.cairn.session.internal.plan;

import java.util.List;

/** A chunk that this rank writes or reads, and the fragments of all ranks in it. */
public record Holding(ChunkKey key, List<Share> shares) {
    /** One fragment, known by its place in the list of its own rank. */
    public record Share(int rank, int fragment, Selection selection) {}
}
