package dev.cairn.storage.internal.catalog;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.util.List;

/** The stored form of a {@link Compression}. */
public final class CompressionCodec {
    /** A codec's number is its place here. */
    private static final List<Compression.Codec> CODECS =
            List.of(Compression.Codec.NONE, Compression.Codec.DEFLATE, Compression.Codec.ZSTD);

    private CompressionCodec() {}

    public static void encode(Encoder out, Compression compression) {
        out.number(CODECS.indexOf(compression.codec())).number(compression.level());
    }

    public static Compression decode(Decoder in) {
        return new Compression(CODECS.get(in.integer()), in.integer());
    }
}
