package dev.cairn.storage.internal.hdf5;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Bob Jenkins's lookup3 hash with a seed of 0, which HDF5 uses for checksums and to index names. */
public final class Lookup3 {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int ROUND_BYTES = 12;

    private Lookup3() {}

    public static int hash(byte[] bytes, int from, int to) {
        int a = 0xdeadbeef + (to - from);
        int b = a;
        int c = a;
        if (from == to) {
            return c;
        }
        int at = from;
        for (; to - at > ROUND_BYTES; at += ROUND_BYTES) {
            a += (int) WORD.get(bytes, at);
            b += (int) WORD.get(bytes, at + 4);
            c += (int) WORD.get(bytes, at + 8);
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
        return finish(a + lastWord(bytes, at, to), b + lastWord(bytes, at + 4, to), c + lastWord(bytes, at + 8, to));
    }

    private static int lastWord(byte[] bytes, int at, int to) {
        int word = 0;
        for (int i = Math.min(at + 4, to) - 1; i >= at; i--) {
            word = (word << 8) | (bytes[i] & 0xff);
        }
        return word;
    }

    private static int finish(int a, int b, int c) {
        c = (c ^ b) - Integer.rotateLeft(b, 14);
        a = (a ^ c) - Integer.rotateLeft(c, 11);
        b = (b ^ a) - Integer.rotateLeft(a, 25);
        c = (c ^ b) - Integer.rotateLeft(b, 16);
        a = (a ^ c) - Integer.rotateLeft(c, 4);
        b = (b ^ a) - Integer.rotateLeft(a, 14);
        return (c ^ b) - Integer.rotateLeft(b, 24);
    }
}
