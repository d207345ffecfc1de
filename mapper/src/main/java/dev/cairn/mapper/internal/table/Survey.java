package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.mapper.internal.types.Mistakes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** One commit's look at the tables of a rank, and what the ranks then agree on: which columns there are, and how wide. */
final class Survey {
    final Mistakes mistakes = new Mistakes();
    final Set<Class<?>> declaredClasses = new HashSet<>();
    final Scratch scratch = new Scratch();

    /** Is shown the objects that can change. */
    Sharing.Pass sharing = (place, values, from, count) -> {};

    /** False while the rows are walked again, for {@link #sharing} alone. */
    boolean counts = true;

    private Map<String, Tally> tallies = new HashMap<>();
    private final Map<String, Long> itemsBelow = new HashMap<>();

    Tally tally(Place place) {
        return tallies.computeIfAbsent(place.id(), id -> new Tally());
    }

    /** Collective. */
    void agree(RankGroup ranks) {
        Map<String, Long> items = new HashMap<>();
        tallies.forEach((id, tally) -> items.put(id, tally.sum));
        ranks.reduce(this::absorb, this::encode);
        Decoder all = ranks.broadcast(() -> encode(new Encoder()));
        tallies = new HashMap<>();
        absorb(all);
        if (tallies.values().stream().anyMatch(tally -> tally.sum > 0)) {
            itemsBelow.putAll(ranks.sums(items).below());
        }
    }

    private Encoder encode(Encoder out) {
        return out.map(tallies, (to, tally) -> tally.encode(to));
    }

    private void absorb(Decoder in) {
        for (int left = in.count(); left > 0; left--) {
            tallies.computeIfAbsent(in.text(), id -> new Tally()).absorb(in);
        }
    }

    /** Where the items of the next piece begin. They are appended as {@code Rows} are. */
    long appendItems(Place place, long count) {
        return place.table().traits().replicated() ? 0 : itemsBelow.merge(place.id(), count, Long::sum) - count;
    }
}
