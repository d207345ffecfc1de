package dev.cairn.api.internal;

import dev.cairn.api.Compression;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One whole array of a checkpoint. The shape includes the component axis. */
public record ArrayDescription(String path, ArrayTraits traits, long[] shape) {
    public ArrayDescription with(@Nullable Compression compression) {
        return new ArrayDescription(path, traits.with(compression), shape);
    }

    public ArrayDescription withAxes(List<String> names) {
        return new ArrayDescription(path, traits.withAxes(names), shape);
    }

    /** For an array that is planned or stored. */
    public Compression compression() {
        return Objects.requireNonNullElse(traits.compression(), Compression.NONE);
    }

    public boolean isCompressed() {
        return compression().codec() != Compression.Codec.NONE;
    }
}
