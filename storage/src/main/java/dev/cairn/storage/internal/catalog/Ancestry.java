package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * The ancestors that a checkpoint names, in under 4 KB. The ids of one session count up as its numbers do, so a long list folds
 * into a few series. If even those are too many, the oldest are left to the ancestors to name.
 *
 * @param listed the parent, then older ancestors that still existed, newest first
 * @param hasMore whether some were left out
 */
public record Ancestry(List<Identity> listed, boolean hasMore) {
    /** Older ancestors are forgotten, and so never deleted. */
    public static final int MAX_ANCESTORS = 4096;

    private static final int MAX_ENTRIES = 96;

    /** The newest of some ancestors, and how many follow it, each with a number and an id that are {@code step} less. */
    private record Series(Identity first, int more, long step) {
        Identity get(int place) {
            UUID id = first.id();
            long back = place * step;
            return new Identity(
                    first.sequence() - back,
                    new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits() - back));
        }
    }

    /** The id for the next attempt of a session. */
    public static UUID after(UUID id) {
        return new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits() + 1);
    }

    public OptionalLong parent() {
        return listed.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(listed.get(0).sequence());
    }

    Ancestry parentOnly() {
        return new Ancestry(listed.subList(0, Math.min(1, listed.size())), false);
    }

    /** The end of a summary. A short list is stored plainly. */
    void encode(Encoder out) {
        if (listed.size() <= MAX_ENTRIES && !hasMore) {
            out.list(listed, (to, ancestor) -> ancestor.encode(to));
            return;
        }
        List<Series> folded = new ArrayList<>();
        int next = 0;
        while (next < listed.size() && folded.size() < MAX_ENTRIES) {
            Series series = seriesAt(next);
            folded.add(series);
            next += 1 + series.more();
        }
        out.list(folded, (to, series) -> series.first().encode(to));
        folded.forEach(series -> out.number(series.more()).number(series.step()));
        out.flag(hasMore || next < listed.size());
    }

    private Series seriesAt(int start) {
        Identity first = listed.get(start);
        long step = start + 1 < listed.size()
                ? first.sequence() - listed.get(start + 1).sequence()
                : 0;
        Series endless = new Series(first, 0, step);
        int more = 0;
        while (step > 0
                && start + more + 1 < listed.size()
                && endless.get(more + 1).equals(listed.get(start + more + 1))) {
            more++;
        }
        return new Series(first, more, more == 0 ? 0 : step);
    }

    static Ancestry decode(Decoder in) {
        List<Identity> firsts = in.list(Identity::decode);
        if (!in.hasMore()) {
            return new Ancestry(firsts, false);
        }
        List<Identity> listed = new ArrayList<>();
        for (Identity first : firsts) {
            Series series = new Series(first, in.integer(), in.number());
            for (int place = 0; place <= series.more() && listed.size() < MAX_ANCESTORS; place++) {
                listed.add(series.get(place));
            }
        }
        return new Ancestry(listed, in.flag());
    }
}
