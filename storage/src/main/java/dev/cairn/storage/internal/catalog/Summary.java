package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a listing needs to know of a checkpoint.
 *
 * @param ancestors the parent, then the older ancestors that still existed, newest first
 */
public record Summary(
        long sequence, Instant committedAt, int rankCount, Map<String, String> tags, List<Identity> ancestors) {

    /** All that ranks other than 0 need. */
    public Summary withParentOnly() {
        return new Summary(
                sequence,
                committedAt,
                rankCount,
                tags,
                ancestors.stream().limit(1).toList());
    }

    public Encoder encode(Encoder out) {
        return out.number(sequence)
                .signed(committedAt.getEpochSecond())
                .number(committedAt.getNano())
                .number(rankCount)
                .map(tags, Encoder::text)
                .list(ancestors, (to, ancestor) -> ancestor.encode(to));
    }

    public static Summary decode(Decoder in) {
        return new Summary(
                in.number(),
                Instant.ofEpochSecond(in.signed(), in.number()),
                in.integer(),
                in.map(Decoder::text),
                in.list(Identity::decode));
    }
}
