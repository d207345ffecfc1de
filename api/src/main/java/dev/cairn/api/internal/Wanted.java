package dev.cairn.api.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import is asked to fill.
 *
 * @param type null if it is not one type of number
 * @param axisCount with those of components, texts and complex numbers; or {@link #ANY_AXES}
 * @param axes the names of its first axes, or none
 */
public record Wanted(
        String path, Kind kind, @Nullable ElementType type, int axisCount, List<String> axes, boolean hasUnits) {
    public static final int ANY_AXES = -1;

    public enum Kind {
        ARRAY,
        TABLE,
        /** A field of a table's rows. */
        COLUMN,
        VALUE
    }

    public void encode(Encoder out) {
        out.text(path)
                .text(kind.name())
                .signed(type == null ? -1 : type.code())
                .signed(axisCount)
                .list(axes, Encoder::text)
                .flag(hasUnits);
    }

    public static Wanted decode(Decoder in) {
        String path = in.text();
        Kind kind = Kind.valueOf(in.text());
        int type = (int) in.signed();
        return new Wanted(
                path,
                kind,
                type < 0 ? null : ElementType.ofCode(type),
                (int) in.signed(),
                in.list(Decoder::text),
                in.flag());
    }
}
