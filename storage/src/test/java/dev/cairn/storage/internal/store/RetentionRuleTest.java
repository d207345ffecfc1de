package dev.cairn.storage.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.storage.internal.catalog.Identity;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which ancestors of checkpoint 8 expire. */
class RetentionRuleTest {
    private static final List<Long> ALL = List.of(7L, 6L, 5L, 4L, 3L, 2L, 1L);
    private static final Predicate<Identity> ANY = ancestor -> true;

    @Test
    void theNewCheckpointCountsAndTheOldestGoesFirst() {
        assertThat(expired(new Retention(1, 0), ALL, Set.of(), ANY, ANY)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
        assertThat(expired(new Retention(3, 0), ALL, Set.of(), ANY, ANY)).containsExactly(1L, 2L, 3L, 4L, 5L);
        assertThat(expired(new Retention(7, 0), ALL, Set.of(), ANY, ANY)).containsExactly(1L);
        assertThat(expired(new Retention(8, 0), ALL, Set.of(), ANY, ANY)).isEmpty();
    }

    @Test
    void onlyAncestorsCountOrGo() {
        assertThat(expired(new Retention(2, 0), List.of(4L, 2L, 1L), Set.of(), ANY, ANY))
                .containsExactly(1L, 2L);
    }

    @Test
    void pinsAndMultiplesStayAndCountAmongTheLast() {
        assertThat(expired(new Retention(3, 3), ALL, Set.of(7L, 2L), ANY, ANY)).containsExactly(1L, 4L, 5L);
    }

    @Test
    void anAncestorThatIsNotIntactNeitherCountsNorGoes() {
        assertThat(expired(new Retention(2, 0), ALL, Set.of(), allBut(7, 3), allBut(7, 3)))
                .containsExactly(1L, 2L, 4L, 5L);
    }

    @Test
    void theStricterTestHoldsOnlyForThoseThatAreKept() {
        assertThat(expired(new Retention(2, 0), ALL, Set.of(), ANY, allBut(7, 3)))
                .containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    private static Predicate<Identity> allBut(long one, long other) {
        return ancestor -> ancestor.sequence() != one && ancestor.sequence() != other;
    }

    private static List<Long> expired(
            Retention retention,
            List<Long> ancestors,
            Set<Long> pinned,
            Predicate<Identity> isIntact,
            Predicate<Identity> counts) {
        Listing listing = new Listing(
                new TreeSet<>(Stream.concat(Stream.of(8L), ALL.stream()).toList()), pinned, false);
        List<Identity> identities = ancestors.stream()
                .map(sequence -> new Identity(sequence, new UUID(0, sequence)))
                .toList();
        return retention.expired(identities, listing, isIntact, counts).stream()
                .map(Identity::sequence)
                .toList();
    }
}
