package dev.cairn.storage.internal.hdf5;

import java.util.Arrays;

/** Bob Jenkins's lookup3 hash with a seed of 0, which HDF5 uses for checksums and to index names. */
public final class Lookup3 {
    public static final int ROUND_BYTES = 12;

    private final int[] state = new int[3];

    /** Starts the hash of so many bytes, which may come in several runs. */
    public Lookup3(long length) {
        Arrays.fill(state, 0xdeadbeef + (int) length);
    }

    public static int hash(byte[] bytes, int from, int to) {
        return new Lookup3(to - from).finish(bytes, from, to);
    }

    /** Takes a multiple of {@link #ROUND_BYTES}, which must not be the last bytes. */
    public void update(byte[] bytes, int from, int to) {
        int a = state[0];
        int b = state[1];
        int c = state[2];
        for (int at = from; at < to; at += ROUND_BYTES) {
            a += word(bytes, at);
            b += word(bytes, at + 4);
            c += word(bytes, at + 8);
            a = (a - c) ^ Integer.rotateLeft(c, 4);
            c += b;
            b = (b - a) ^ Integer.rotateLeft(a, 6);
            a += c;
            c = (c - b) ^ Integer.rotateLeft(b, 8);
            b += a;
            a = (a - c) ^ Integer.rotateLeft(c, 16);
            c += b;
            b = (b - a) ^ Integer.rotateLeft(a, 19);
            a += c;
            c = (c - b) ^ Integer.rotateLeft(b, 4);
            b += a;
        }
        state[0] = a;
        state[1] = b;
        state[2] = c;
    }

    /** Takes the last bytes. */
    public int finish(byte[] bytes, int from, int to) {
        if (from == to) {
            return state[2];
        }
        int last = to - 1 - (to - from - 1) % ROUND_BYTES;
        update(bytes, from, last);
        return mix(
                state[0] + lastWord(bytes, last, to),
                state[1] + lastWord(bytes, last + 4, to),
                state[2] + lastWord(bytes, last + 8, to));
    }

    private static int lastWord(byte[] bytes, int at, int to) {
        int word = 0;
        for (int i = Math.min(at + 4, to) - 1; i >= at; i--) {
            word = (word << 8) | (bytes[i] & 0xff);
        }
        return word;
    }

    private static int mix(int a, int b, int c) {
        c = (c ^ b) - Integer.rotateLeft(b, 14);
        a = (a ^ c) - Integer.rotateLeft(c, 11);
        b = (b ^ a) - Integer.rotateLeft(a, 25);
        c = (c ^ b) - Integer.rotateLeft(b, 16);
        a = (a ^ c) - Integer.rotateLeft(c, 4);
        b = (b ^ a) - Integer.rotateLeft(a, 14);
        return (c ^ b) - Integer.rotateLeft(b, 24);
    }

    /** A {@code VarHandle} would be slow until the JVM has compiled its caller. */
    private static int word(byte[] bytes, int at) {
        return (bytes[at] & 0xff) | (bytes[at + 1] & 0xff) << 8 | (bytes[at + 2] & 0xff) << 16 | bytes[at + 3] << 24;
    }
}
