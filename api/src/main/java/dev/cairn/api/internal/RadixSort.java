package dev.cairn.api.internal;

/** Sorts in a time that is linear in the number of keys. */
public final class RadixSort {
    private static final int MIN_DIGIT_BITS = 4;
    private static final int MAX_DIGIT_BITS = 11;

    private RadixSort() {}

    /** The places of the keys, by rising key and otherwise in their own order. Keys count as unsigned, and are overwritten. */
    public static int[] order(long[] keys) {
        int[] places = new int[keys.length];
        long differing = 0;
        boolean sorted = true;
        for (int place = 1; place < keys.length; place++) {
            places[place] = place;
            differing |= keys[place] ^ keys[0];
            sorted &= keys[place - 1] <= keys[place] && keys[place - 1] >= 0;
        }
        if (sorted) {
            return places;
        }
        int bits = Math.max(
                MIN_DIGIT_BITS, Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(keys.length)));
        long[][] allKeys = {keys, new long[keys.length]};
        int[][] allPlaces = {places, new int[keys.length]};
        int from = 0;
        for (; differing != 0; from = 1 - from) {
            int shift = Long.numberOfTrailingZeros(differing);
            int mask = (1 << bits) - 1;
            int[] starts = starts(allKeys[from], shift, mask);
            move(allKeys[from], allPlaces[from], shift, mask, starts, allKeys[1 - from], allPlaces[1 - from]);
            differing &= ~((long) mask << shift);
            Heartbeat.beat();
        }
        return allPlaces[from];
    }

    private static int[] starts(long[] keys, int shift, int mask) {
        int[] starts = new int[mask + 2];
        for (long key : keys) {
            starts[((int) (key >>> shift) & mask) + 1]++;
        }
        for (int digit = 1; digit <= mask; digit++) {
            starts[digit] += starts[digit - 1];
        }
        return starts;
    }

    private static void move(
            long[] keys, int[] places, int shift, int mask, int[] starts, long[] toKeys, int[] toPlaces) {
        for (int i = 0; i < keys.length; i++) {
            int to = starts[(int) (keys[i] >>> shift) & mask]++;
            toKeys[to] = keys[i];
            toPlaces[to] = places[i];
        }
    }
}
