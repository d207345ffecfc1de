package dev.cairn.storage.internal.catalog;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Strided;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An array and the shape of its chunks.
 *
 * @param decomposition the name of its region in the pieces; null where an older checkpoint does not say
 */
public record StoredArray(
        ArrayDescription description,
        long[] chunk,
        @Nullable String decomposition) {
    /** A codec's stored number is its place here. */
    private static final List<Compression.Codec> CODECS =
            List.of(Compression.Codec.NONE, Compression.Codec.DEFLATE, Compression.Codec.ZSTD);

    /** Whether it came from a write, and was no member of an object. An older checkpoint does not say. */
    public boolean isFromWrite() {
        return "".equals(decomposition) && !description.traits().replicated();
    }

    /** Whether HDF5 sees one plain run of cells, with no index. */
    public boolean isContiguous() {
        return Strided.product(description.shape()) == 0
                || (!description.traits().sparse()
                        && !description.isCompressed()
                        && Arrays.equals(chunk, description.shape()));
    }

    public long chunkCount() {
        return ChunkGrid.of(description, chunk).count();
    }

    /** Whether a dataset of the other could hold the chunks of this one. */
    public boolean isStoredLike(StoredArray other) {
        ArrayDescription theirs = other.description;
        return description.traits().equals(theirs.traits())
                && Arrays.equals(description.shape(), theirs.shape())
                && Arrays.equals(chunk, other.chunk);
    }

    public void encodeCompression(Encoder out) {
        out.number(CODECS.indexOf(description.compression().codec()))
                .number(description.compression().level());
    }

    public StoredArray withCompression(Decoder in) {
        Compression compression = new Compression(CODECS.get(in.integer()), in.integer());
        return new StoredArray(description.with(compression), chunk, decomposition);
    }

    /** What only tells about the array, and no load needs. */
    public void encodeLabels(Encoder out) {
        out.list(description.traits().axes(), Encoder::text).text(Objects.requireNonNullElse(decomposition, ""));
    }

    public StoredArray withLabels(Decoder in) {
        return new StoredArray(description.withAxes(in.list(Decoder::text)), chunk, in.text());
    }

    public StoredArray withForm(Decoder in) {
        ArrayTraits traits = description.traits().with(CellForm.decode(in));
        return new StoredArray(
                new ArrayDescription(description.path(), traits, description.shape()), chunk, decomposition);
    }

    /** All of it, for a message. The catalog keeps the parts apart. */
    public void encodeWhole(Encoder out) {
        encode(out);
        description.traits().form().encode(out);
        encodeLabels(out);
        encodeCompression(out.flag(description.traits().compression() != null));
    }

    public static StoredArray decodeWhole(Decoder in) {
        StoredArray array = decode(in).withForm(in).withLabels(in);
        boolean chosen = in.flag();
        StoredArray compressed = array.withCompression(in);
        return chosen ? compressed : array;
    }

    /** All but the compression, the form and the labels. */
    public void encode(Encoder out) {
        ArrayTraits traits = description.traits();
        out.text(description.path())
                .number(traits.type().code())
                .number(traits.components())
                .flag(traits.componentsFirst())
                .flag(traits.sparse())
                .flag(traits.finite())
                .flag(traits.replicated())
                .text(traits.units())
                .numbers(description.shape())
                .numbers(chunk);
    }

    public static StoredArray decode(Decoder in) {
        String path = in.text();
        ArrayTraits traits = new ArrayTraits(
                ElementType.ofCode(in.integer()),
                in.integer(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.text(),
                null,
                List.of(),
                CellForm.PLAIN);
        return new StoredArray(new ArrayDescription(path, traits, in.numbers()), in.numbers(), null);
    }
}
