package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.geometry.RegionKind;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The stored form of a {@link PieceRecord}. */
public final class PieceCodec {
    private PieceCodec() {}

    public static void encode(Encoder out, PieceRecord piece) {
        out.text(piece.group())
                .map(piece.regions(), RegionKind::encode)
                .map(piece.values(), ValueCodec::encode)
                .list(piece.nullArrays(), Encoder::text);
    }

    /** A piece table, whose records are decoded one by one, as together they may be larger than the heap. */
    public static Stream<PieceRecord> stream(ByteBuffer table) {
        Decoder in = new Decoder(table);
        return StreamSupport.stream(
                new Spliterators.AbstractSpliterator<PieceRecord>(Long.MAX_VALUE, Spliterator.ORDERED) {
                    private int count;

                    @Override
                    public boolean tryAdvance(Consumer<? super PieceRecord> action) {
                        if (!in.hasMore()) {
                            return false;
                        }
                        Heartbeat.count(count++);
                        action.accept(decode(in));
                        return true;
                    }
                },
                false);
    }

    public static PieceRecord decode(Decoder in) {
        return new PieceRecord(
                in.text(),
                new TreeMap<>(in.map(RegionKind::decode)),
                in.map(ValueCodec::decode),
                Set.copyOf(in.list(Decoder::text)));
    }
}
