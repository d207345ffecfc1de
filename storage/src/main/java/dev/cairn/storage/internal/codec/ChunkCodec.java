package dev.cairn.storage.internal.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.cairn.api.Compression;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Shuffles and compresses the cells of a chunk, and back. Thread-safe. All buffers are direct and little-endian, and are
 * used from 0 to their limit.
 */
public final class ChunkCodec {
    private ChunkCodec() {}

    /** Room for so many bytes in either codec, even if they do not compress: zlib-ng at level 1 spends up to 9 bits on one. */
    public static int bound(int bytes) {
        return Math.addExact(bytes, bytes / 8 + 128);
    }

    /**
     * Returns the length of the result. Cells that do not compress still go through the codec, as not every HDF5 reader
     * can skip a filter for one chunk.
     *
     * @param scratch as long as {@code cells}
     * @param into of the length that {@link #bound} gives
     */
    public static int compress(Compression how, int width, ByteBuffer cells, ByteBuffer scratch, ByteBuffer into) {
        Shuffle.apply(cells, scratch, cells.limit() / width, width);
        return switch (how.codec()) {
            // One frame that states its size, which HDF5's plug-in needs.
            case ZSTD -> Zstd.compress(into.duplicate(), scratch.duplicate(), how.level());
            case DEFLATE, NONE -> deflate(how.level(), scratch, into);
        };
    }

    private static int deflate(int level, ByteBuffer cells, ByteBuffer into) {
        Deflater deflater = new Deflater(level);
        try {
            deflater.setInput(cells.duplicate());
            deflater.finish();
            ByteBuffer out = into.duplicate();
            while (!deflater.finished()) {
                if (!out.hasRemaining()) {
                    throw new IllegalStateException(
                            "Deflate made more than " + out.limit() + " bytes of " + cells.limit());
                }
                deflater.deflate(out);
            }
            return out.position();
        } finally {
            deflater.end();
        }
    }

    /** Returns whether the stored bytes gave just as many as {@code cells}, and {@code scratch}, can hold. */
    public static boolean expand(Compression how, int width, ByteBuffer stored, ByteBuffer scratch, ByteBuffer cells) {
        boolean whole = decompress(how.codec(), stored, scratch) == scratch.limit();
        if (whole) {
            Shuffle.undo(scratch, cells, cells.limit() / width, width);
        }
        return whole;
    }

    /** Undoes the codec alone, and returns the length of the result, or -1 if it is damaged or does not fit. */
    public static int decompress(Compression.Codec codec, ByteBuffer stored, ByteBuffer into) {
        return switch (codec) {
            case ZSTD -> unzstd(stored, into);
            case DEFLATE, NONE -> inflate(stored, into);
        };
    }

    private static int unzstd(ByteBuffer stored, ByteBuffer into) {
        try {
            return Zstd.decompress(into.duplicate(), stored.duplicate());
        } catch (ZstdException e) {
            if (e.getErrorCode() == Zstd.errMemoryAllocation()) {
                throw e;
            }
            return -1;
        }
    }

    private static int inflate(ByteBuffer stored, ByteBuffer into) {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(stored.duplicate());
            int length = inflater.inflate(into.duplicate());
            return inflater.finished() ? length : -1;
        } catch (DataFormatException e) {
            return -1;
        } finally {
            inflater.end();
        }
    }
}
