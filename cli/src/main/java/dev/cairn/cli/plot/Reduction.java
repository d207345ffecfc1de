package dev.cairn.cli.plot;

import java.util.Locale;

/** What a pixel shows of the finite values of the cells that it covers. */
enum Reduction {
    MEAN,
    MIN,
    MAX;

    /** Takes in value number {@code count}. No sum is kept, as one could overflow. */
    double merge(double before, double value, long count) {
        if (count == 1) {
            return value;
        }
        return switch (this) {
            case MEAN -> before + (value / (double) count - before / (double) count);
            case MIN -> Math.min(before, value);
            case MAX -> Math.max(before, value);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
