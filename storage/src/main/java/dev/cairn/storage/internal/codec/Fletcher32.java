package dev.cairn.storage.internal.codec;

import java.nio.ByteBuffer;

/** HDF5's Fletcher32 filter, which appends a checksum of big-endian 16-bit words. */
public final class Fletcher32 {
    public static final int BYTES = Integer.BYTES;

    private static final int MODULUS = 0xffff;
    /** Short enough that the second sum stays within a long. */
    private static final int BLOCK_BYTES = 1 << 20;

    private Fletcher32() {}

    /** Whether a little-endian buffer, from 0 to its limit, ends with the checksum of the bytes before. */
    public static boolean holds(ByteBuffer stored) {
        int length = stored.limit() - BYTES;
        if (length < 0) {
            return false;
        }
        long low = 0;
        long high = 0;
        for (int at = 0; at + 1 < length; ) {
            for (int end = at + Math.min(BLOCK_BYTES, length - at); at + 1 < end; at += 2) {
                low += Character.reverseBytes(stored.getChar(at));
                high += low;
            }
            low = fold(low);
            high = fold(high);
        }
        if (length % 2 == 1) {
            low += (stored.get(length - 1) & 0xff) << 8;
            high += low;
        }
        int sum = (int) ((fold(high) << 16) | fold(low));
        int found = stored.getInt(length);
        // Before 1.6.3, HDF5 swapped the bytes of each half.
        return found == sum || found == Integer.rotateLeft(Integer.reverseBytes(sum), 16);
    }

    /** Ones' complement arithmetic: only 0 gives 0. */
    private static long fold(long sum) {
        return sum == 0 ? 0 : (sum - 1) % MODULUS + 1;
    }
}
