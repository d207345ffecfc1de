package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.util.UUID;

/** One checkpoint: the number in its name, and the id that tells it from any other file under that name. */
public record Identity(long sequence, UUID id) {
    public Encoder encode(Encoder out) {
        return out.number(sequence).number(id.getMostSignificantBits()).number(id.getLeastSignificantBits());
    }

    public static Identity decode(Decoder in) {
        return new Identity(in.number(), new UUID(in.number(), in.number()));
    }
}
