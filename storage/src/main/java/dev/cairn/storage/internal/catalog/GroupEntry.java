package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.Value;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What the catalog holds for the objects of one group. The members are those of {@link StoredGroup}. */
public record GroupEntry(
        long pieceCount,
        Map<String, Value> attributes,
        Set<String> nullArrays,
        Set<String> perPiece,
        Map<String, Long> rowTotals) {
    public static final GroupEntry ABSENT = new GroupEntry(0, Map.of(), Set.of(), Set.of(), Map.of());

    /** The names of the tables. The attributes of a table are among those of the group, under their paths from it. */
    public Set<String> tables() {
        Set<String> tables = new TreeSet<>();
        for (String name : attributes.keySet()) {
            if (name.contains("/")) {
                tables.add(name.substring(0, name.indexOf('/')));
            }
        }
        return tables;
    }

    public Encoder encode(Encoder out) {
        return out.number(pieceCount)
                .map(attributes, ValueCodec::encode)
                .list(nullArrays, Encoder::text)
                .list(perPiece, Encoder::text)
                .map(rowTotals, Encoder::number);
    }

    public static GroupEntry decode(Decoder in) {
        return new GroupEntry(
                in.number(),
                in.map(ValueCodec::decode),
                new TreeSet<>(in.list(Decoder::text)),
                new TreeSet<>(in.list(Decoder::text)),
                in.map(Decoder::number));
    }
}
