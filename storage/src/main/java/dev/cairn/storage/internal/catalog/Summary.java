package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;

/** What a listing needs to know of a checkpoint. */
public record Summary(long sequence, Instant committedAt, int rankCount, Map<String, String> tags, Ancestry ancestry) {

    /** All that ranks other than 0 need. */
    public Summary withParentOnly() {
        return new Summary(sequence, committedAt, rankCount, tags, ancestry.parentOnly());
    }

    public ByteBuffer encode() {
        Encoder out = new Encoder()
                .number(sequence)
                .signed(committedAt.getEpochSecond())
                .number(committedAt.getNano())
                .number(rankCount)
                .map(tags, Encoder::text);
        ancestry.encode(out);
        return out.view();
    }

    public static Summary decode(ByteBuffer bytes) {
        Decoder in = new Decoder(bytes);
        return new Summary(
                in.number(),
                Instant.ofEpochSecond(in.signed(), in.number()),
                in.integer(),
                in.map(Decoder::text),
                Ancestry.decode(in));
    }
}
