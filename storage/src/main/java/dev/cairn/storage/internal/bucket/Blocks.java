package dev.cairn.storage.internal.bucket;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Bytes in the heap that wait to be uploaded. They lie in small blocks, which suit the collector and can be used again. */
final class Blocks {
    private static final int BLOCK_BYTES = 128 << 10;

    private final List<byte[]> blocks = new ArrayList<>();
    private final Deque<byte[]> spare;
    private int usedOfLast;
    private long length;

    /** Takes blocks from {@code spare} before it makes any. */
    Blocks(Deque<byte[]> spare) {
        this.spare = spare;
    }

    long length() {
        return length;
    }

    Blocks add(ByteBuffer bytes) {
        for (int at = bytes.position(); at < bytes.limit(); ) {
            if (blocks.isEmpty() || usedOfLast == blocks.get(blocks.size() - 1).length) {
                // A rank with few bytes, of which there may be thousands in one JVM, takes no more.
                blocks.add(
                        blocks.isEmpty() && bytes.remaining() < BLOCK_BYTES
                                ? new byte[bytes.remaining()]
                                : spare.isEmpty() ? new byte[BLOCK_BYTES] : spare.pop());
                usedOfLast = 0;
            }
            byte[] last = blocks.get(blocks.size() - 1);
            int count = Math.min(last.length - usedOfLast, bytes.limit() - at);
            bytes.get(at, last, usedOfLast, count);
            usedOfLast += count;
            at += count;
        }
        length += bytes.remaining();
        return this;
    }

    Stream<ByteBuffer> buffers() {
        return IntStream.range(0, blocks.size())
                .mapToObj(index -> ByteBuffer.wrap(
                        blocks.get(index), 0, index < blocks.size() - 1 ? blocks.get(index).length : usedOfLast));
    }

    /** All bytes of these, in order. */
    static InputStream read(List<Blocks> all) {
        return new SequenceInputStream(Collections.enumeration(all.stream()
                .flatMap(Blocks::buffers)
                .map(bytes -> new ByteArrayInputStream(bytes.array(), bytes.arrayOffset(), bytes.limit()))
                .toList()));
    }

    /** Once nothing reads them any more. */
    void recycle() {
        blocks.stream().filter(block -> block.length == BLOCK_BYTES).forEach(spare::push);
        blocks.clear();
    }
}
