package dev.cairn.cli.show;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.OwnedRegion;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Text;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Describes the cells that one piece owned. */
final class Pieces {
    private Pieces() {}

    static String line(OwnedRegion piece) {
        return String.format(Locale.ROOT, "rank %-5d %s %s", piece.rank(), piece.array(), cells(piece.region()));
    }

    private static String cells(Region region) {
        if (region instanceof IndexMap map) {
            return Text.count(ownedRows(map).count(), "row") + " by index";
        }
        long[] offset = offset(region);
        long[] size = size(region);
        return IntStream.range(0, size.length)
                .mapToObj(axis -> offset[axis] + ":" + (offset[axis] + size[axis]))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    static Map<String, @Nullable Object> toJson(OwnedRegion piece) {
        Map<String, @Nullable Object> json = Json.object("array", piece.array(), "rank", piece.rank());
        json.putAll(
                piece.region() instanceof IndexMap map
                        ? Json.object("rows", ownedRows(map).toArray())
                        : Json.object("offset", offset(piece.region()), "size", size(piece.region())));
        return json;
    }

    private static LongStream ownedRows(IndexMap map) {
        return IntStream.range(0, map.count()).filter(map::owns).mapToLong(map::index);
    }

    private static long[] offset(Region region) {
        return region instanceof Block block ? block.offset() : new long[] {((Rows) region).offset()};
    }

    private static long[] size(Region region) {
        return region instanceof Block block ? block.size() : new long[] {((Rows) region).count()};
    }
}
