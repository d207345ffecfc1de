package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.geometry.RegionKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** The stored form of a {@link PieceRecord}. */
public final class PieceCodec {
    private PieceCodec() {}

    public static void encode(Encoder out, PieceRecord piece) {
        out.text(piece.group())
                .map(piece.regions(), RegionKind::encode)
                .map(piece.values(), ValueCodec::encode)
                .list(piece.nullArrays(), Encoder::text);
    }

    /** A whole piece table. */
    public static List<PieceRecord> decodeAll(ByteBuffer table) {
        List<PieceRecord> records = new ArrayList<>();
        for (Decoder in = new Decoder(table); in.hasMore(); ) {
            records.add(decode(in));
        }
        return records;
    }

    public static PieceRecord decode(Decoder in) {
        return new PieceRecord(
                in.text(),
                new TreeMap<>(in.map(RegionKind::decode)),
                in.map(ValueCodec::decode),
                Set.copyOf(in.list(Decoder::text)));
    }
}
