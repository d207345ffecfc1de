package dev.cairn.storage.internal.catalog;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.PieceRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** The stored form of a {@link PieceRecord}. */
public final class PieceCodec {
    private static final int BLOCK = 0;
    private static final int INDEX_MAP = 1;
    private static final int ROWS = 2;

    private PieceCodec() {}

    public static void encode(Encoder out, PieceRecord piece) {
        out.text(piece.group())
                .map(piece.regions(), PieceCodec::encode)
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
                new TreeMap<>(in.map(PieceCodec::decodeRegion)),
                in.map(ValueCodec::decode),
                Set.copyOf(in.list(Decoder::text)));
    }

    private static void encode(Encoder out, Region region) {
        if (region instanceof Block block) {
            out.number(BLOCK).numbers(block.shape()).numbers(block.offset()).numbers(block.size());
            encodeWidths(out, block.lowGhosts());
            encodeWidths(out, block.highGhosts());
        } else if (region instanceof IndexMap map) {
            out.number(INDEX_MAP).number(map.total()).number(map.count());
            BitSet ghosts = new BitSet();
            long last = 0;
            for (int row = 0; row < map.count(); row++) {
                out.signed(map.index(row) - last);
                last = map.index(row);
                if (!map.owns(row)) {
                    ghosts.set(row);
                }
            }
            out.bytes(ghosts.toByteArray());
        } else if (region instanceof Rows rows) {
            out.number(ROWS).number(rows.count()).number(rows.offset()).number(rows.total());
        }
    }

    private static void encodeWidths(Encoder out, int[] widths) {
        out.number(widths.length);
        for (int width : widths) {
            out.number(width);
        }
    }

    private static Region decodeRegion(Decoder in) {
        int kind = in.integer();
        return switch (kind) {
            case BLOCK ->
                Block.of(in.numbers(), in.numbers(), in.numbers()).withGhosts(decodeWidths(in), decodeWidths(in));
            case INDEX_MAP -> decodeIndexMap(in);
            case ROWS -> Rows.of(in.integer(), in.number(), in.number());
            default -> throw new IllegalArgumentException("No region is of kind " + kind);
        };
    }

    private static int[] decodeWidths(Decoder in) {
        int[] widths = new int[in.count()];
        Arrays.setAll(widths, axis -> in.integer());
        return widths;
    }

    private static IndexMap decodeIndexMap(Decoder in) {
        long total = in.number();
        long[] indices = new long[in.count()];
        Arrays.setAll(indices, row -> (row == 0 ? 0 : indices[row - 1]) + in.signed());
        BitSet ghosts = BitSet.valueOf(in.bytes());
        boolean[] owned = new boolean[indices.length];
        for (int row = 0; row < owned.length; row++) {
            owned[row] = !ghosts.get(row);
        }
        return IndexMap.of(total, indices, owned);
    }
}
