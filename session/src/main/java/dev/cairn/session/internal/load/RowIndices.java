package dev.cairn.session.internal.load;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.PrimitiveIterator;

/** A list of the indices of rows, in about a byte for each, or less where they follow each other. */
final class RowIndices {
    private final Encoder runs = new Encoder();
    private long count;
    private long written;
    private long start;
    private long end;

    void add(long index) {
        if (index != end) {
            flush();
            start = index;
        }
        end = index + 1;
        count++;
    }

    /** A run is twice its distance from the last, plus one if its length follows. */
    private void flush() {
        if (end > start) {
            runs.signed(2 * (start - written) + (end - start > 1 ? 1 : 0));
            if (end - start > 1) {
                runs.number(end - start);
            }
            written = end;
            start = end;
        }
    }

    void encode(Encoder out) {
        flush();
        out.number(count).bytes(runs.view());
    }

    /** Lists as they came from other ranks, one after the other. */
    static final class Received {
        private final List<ByteBuffer> lists = new ArrayList<>();
        long count;

        void add(Decoder in) {
            count += in.number();
            lists.add(in.view());
        }

        PrimitiveIterator.OfLong iterator() {
            Iterator<ByteBuffer> rest = lists.iterator();
            return new PrimitiveIterator.OfLong() {
                private Decoder in = new Decoder(new byte[0]);
                private long next;
                private long end;

                @Override
                public boolean hasNext() {
                    return next < end || in.hasMore() || rest.hasNext();
                }

                @Override
                public long nextLong() {
                    if (next == end) {
                        if (!in.hasMore()) {
                            in = new Decoder(rest.next());
                            end = 0;
                        }
                        long run = in.signed();
                        next = end + (run >> 1);
                        end = next + ((run & 1) == 0 ? 1 : in.number());
                    }
                    return next++;
                }
            };
        }
    }
}
