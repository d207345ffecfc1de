package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.geometry.Selection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A chunk that this rank writes or reads, and the fragments of all ranks in it. */
public record Holding(ChunkKey key, List<Share> shares) {
    /** The place of a chunk in a sorted list; negative if it is not there. */
    public static int indexOf(List<Holding> sorted, ChunkKey key) {
        return Collections.binarySearch(sorted, new Holding(key, List.of()), Comparator.comparing(Holding::key));
    }

    /** One fragment, known by its place in the list of its own rank. */
    public record Share(int rank, int fragment, Selection selection) {}
}
