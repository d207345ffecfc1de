package dev.cairn.session.internal.exchange;

import dev.cairn.api.io.StorageLayer;
import java.util.List;

/**
 * What a program has said of threads, and what its I/O layers allow.
 *
 * @param all the most threads of one rank; 0 if it has not said
 * @param compressing the same for a commit that compresses
 */
public record Threads(int all, int compressing, List<StorageLayer> layers) {
    /** For work with no builder behind it. */
    public static Threads byDefault(List<StorageLayer> layers) {
        return new Threads(0, 0, layers);
    }

    /** {@code processors} are this rank's share of its host's. */
    public int forCommit(int processors, boolean compresses) {
        int usual = all > 0 ? all : processors;
        return !compresses || compressing == 0 ? usual : all > 0 ? Math.min(all, compressing) : compressing;
    }

    /** A thread that waits for a read needs no processor, so by default there is one for each read in flight. */
    public int forLoad(int processors, int readsInFlight) {
        return all > 0 ? all : Math.max(processors, readsInFlight);
    }

    public boolean allowConcurrentReads() {
        for (StorageLayer layer : layers) {
            if (!layer.allowsConcurrentReads()) {
                return false;
            }
        }
        return true;
    }
}
