package dev.cairn.storage.internal.store;

import dev.cairn.storage.internal.catalog.Identity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/**
 * Which checkpoints go once a new one is durable.
 *
 * @param keepLast how many to keep, counting the new one; 0 for all
 * @param keepEvery also keep those whose number is a multiple of this; 0 for none
 */
public record Retention(int keepLast, int keepEvery) {
    /** The ancestors to delete, oldest first. One goes only if it {@code isIntact}, and is among those kept if it {@code counts}. */
    List<Identity> expired(
            List<Identity> ancestors, Listing listing, Predicate<Identity> isIntact, Predicate<Identity> counts) {
        Deque<Identity> expired = new ArrayDeque<>();
        int kept = 1;
        for (Identity ancestor : ancestors) {
            long sequence = ancestor.sequence();
            boolean exempt = listing.pinned().contains(sequence) || (keepEvery > 0 && sequence % keepEvery == 0);
            if (kept < keepLast) {
                kept += counts.test(ancestor) ? 1 : 0;
            } else if (!exempt && isIntact.test(ancestor)) {
                expired.push(ancestor);
            }
        }
        return List.copyOf(expired);
    }
}
