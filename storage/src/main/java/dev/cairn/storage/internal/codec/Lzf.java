package dev.cairn.storage.internal.codec;

import java.nio.ByteBuffer;

/** Undoes LZF, the fast codec that comes with h5py: runs of literal bytes, and copies of earlier output. */
public final class Lzf {
    private static final int LONG_COPY = 7;

    private Lzf() {}

    /** Returns the length of the result, or -1 if it is damaged or does not fit. Buffers are used from 0 to their limit. */
    public static int decompress(ByteBuffer stored, ByteBuffer into) {
        int in = 0;
        int out = 0;
        while (in < stored.limit()) {
            int control = stored.get(in++) & 0xff;
            int kind = control >> 5;
            int operandBytes = kind == 0 ? control + 1 : kind == LONG_COPY ? 2 : 1;
            if (operandBytes > stored.limit() - in) {
                return -1;
            }
            int length = kind == 0 ? operandBytes : kind + 2 + (kind == LONG_COPY ? stored.get(in) & 0xff : 0);
            int from = kind == 0 ? in : out - 1 - ((control & 0x1f) << 8) - (stored.get(in + operandBytes - 1) & 0xff);
            if (from < 0 || length > into.limit() - out) {
                return -1;
            }
            // Byte by byte, as a copy may repeat its own output.
            ByteBuffer source = kind == 0 ? stored : into;
            for (int i = 0; i < length; i++) {
                into.put(out++, source.get(from + i));
            }
            in += operandBytes;
        }
        return out;
    }
}
