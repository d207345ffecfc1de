package dev.cairn.cli.plot;

/** Places the values from {@code low} to {@code high}, which are finite and differ, between 0 and 1. */
record Scale(double low, double high, boolean log) {
    /** Widens a range of one value, which then lies in the middle. */
    static Scale covering(double low, double high, boolean log) {
        if (log ? Math.log(low) < Math.log(high) : low < high) {
            return new Scale(low, high, log);
        }
        double margin = low == 0 ? 1 : Math.max(Math.abs(low) / 10, Double.MIN_VALUE);
        return log
                ? new Scale(Math.max(low / 10, Double.MIN_VALUE), finite(high * 10), true)
                : new Scale(finite(low - margin), finite(high + margin), false);
    }

    /** The same with some room at both ends. */
    Scale padded() {
        double factor = log ? Math.exp((Math.log(high) - Math.log(low)) / 25) : 1;
        double margin = log ? 0 : high / 25 - low / 25;
        double lower = finite(low / factor - margin);
        return new Scale(log && lower == 0 ? low : lower, finite(high * factor + margin), log);
    }

    double fraction(double value) {
        if (log) {
            return (Math.log(value) - Math.log(low)) / (Math.log(high) - Math.log(low));
        }
        return Double.isFinite(high - low)
                ? (value - low) / (high - low)
                : (value / 2 - low / 2) / (high / 2 - low / 2);
    }

    private static double finite(double value) {
        return Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, value));
    }
}
