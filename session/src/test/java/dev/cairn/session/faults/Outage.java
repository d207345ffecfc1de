package dev.cairn.session.faults;

import java.util.List;

/** Decides what a power loss spares of whatever was not synced. */
record Outage(double namesSpared, double bytesSpared, long seed) {
    static final Outage LOSES_ALL = new Outage(0, 0, 0);

    /** The two extremes that find a missing sync, and some mixtures. */
    static List<Outage> assorted(long seed) {
        return List.of(LOSES_ALL, new Outage(1, 0, 0), new Outage(0.5, 0.5, seed), new Outage(0.7, 0.98, ~seed));
    }
}
