package dev.cairn.cli.diff;

import java.math.BigInteger;

/**
 * When two numbers count as equal. Each {@code gap} is 0 if they do, and otherwise a key that, taken as unsigned, orders
 * the differences: of two integers the exact difference, and else the bits of a double, which puts NaN above infinity.
 */
record Tolerance(double absolute, double relative) {
    private static final long EXACT_IN_DOUBLE = 1L << 53;
    private static final long LOW_BITS = (1 << 11) - 1;

    long gap(long a, long b) {
        long gap = a > b ? a - b : b - a;
        double allowed = allowed((double) a, (double) b);
        long limit = allowed < 0x1p63 ? (long) allowed : (long) (allowed - 0x1p63) + Long.MIN_VALUE;
        return Long.compareUnsigned(gap, limit) > 0 ? gap : 0;
    }

    long gap(double a, double b) {
        return a == b || (Double.isNaN(a) && Double.isNaN(b)) ? 0 : beyond(a - b, a, b);
    }

    long gap(long a, double b) {
        // A double holds each of the two parts of a large integer exactly.
        long low = -EXACT_IN_DOUBLE <= a && a <= EXACT_IN_DOUBLE ? 0 : a & LOW_BITS;
        return beyond(((double) (a - low) - b) + (double) low, (double) a, b);
    }

    long gap(Number a, Number b) {
        if (isInteger(a)) {
            return isInteger(b) ? gap(a.longValue(), b.longValue()) : gap(a.longValue(), b.doubleValue());
        }
        return isInteger(b) ? gap(b, a) : gap(a.doubleValue(), b.doubleValue());
    }

    /** The difference that the gap between these numbers stands for. */
    static Number size(long gap, Number a, Number b) {
        if (isInteger(a) && isInteger(b)) {
            return new BigInteger(Long.toUnsignedString(gap));
        }
        return Double.longBitsToDouble(gap);
    }

    private static boolean isInteger(Number number) {
        return !(number instanceof Double || number instanceof Float);
    }

    private long beyond(double difference, double a, double b) {
        boolean close = Double.isFinite(a) && Double.isFinite(b) && Math.abs(difference) <= allowed(a, b);
        return close ? 0 : Double.doubleToLongBits(Math.abs(difference));
    }

    private double allowed(double a, double b) {
        return absolute + relative * Math.max(Math.abs(a), Math.abs(b));
    }
}
