package dev.cairn.storage.internal.imports;

import dev.cairn.api.CairnException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.PieceCodec;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.foreign.ForeignArray;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.format.FileCatalog;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.Section;
import dev.cairn.storage.internal.format.Shard;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the tables under {@code /.cairn} still tell of an imported file, where edits have not outdated it. Of any other file, nothing. */
final class FormerCheckpoint {
    static final String OWN = "/" + Names.RESERVED;

    private final ForeignFile file;
    private final Path path;
    private final Catalog catalog;
    private final List<Shard> shards;

    FormerCheckpoint(ForeignFile file, Path path) {
        this.file = file;
        this.path = path;
        FileCatalog stored = file.groups().contains(OWN)
                        && file.attributes(OWN).get("format_version") instanceof Value.Scalar version
                        && version.bits() <= Header.VERSION
                ? table(OWN + "/catalog", bytes -> FileCatalog.decode(new Decoder(bytes), (int) version.bits()))
                : null;
        catalog = stored == null ? new Catalog(List.of(), Map.of()) : stored.catalog();
        shards = stored == null ? List.of() : stored.shards();
    }

    private <T> T table(String name, Function<ByteBuffer, T> decode) {
        ForeignArray table = file.array(name);
        try {
            ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(table.shape()[0]));
            ByteBuffer tile = ByteBuffer.allocateDirect(Math.toIntExact(table.tile()[0]));
            for (long number = 0; bytes.hasRemaining(); number++) {
                table.read(number, tile);
                bytes.put(tile.slice(0, Math.min(tile.capacity(), bytes.remaining())));
            }
            return decode.apply(bytes.flip());
        } catch (CairnException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new DamagedCheckpointException(
                    "The table " + name + " of " + path + " makes no sense. Delete the group " + OWN
                            + " to import the rest",
                    e);
        }
    }

    int writers() {
        return shards.size();
    }

    Set<String> groupPaths() {
        return catalog.groupPaths();
    }

    private @Nullable StoredArray stored(String array) {
        return catalog.numberOf(array) < 0 ? null : catalog.arrays().get(catalog.numberOf(array));
    }

    /** Those that the array was committed with, or else its own. */
    ArrayTraits traitsOf(ArrayDescription array) {
        StoredArray was = stored(array.path());
        return (was == null ? array : was.description()).traits();
    }

    /** A group as the file now has it, with what only the tables know. */
    StoredGroup complete(
            String name,
            Map<String, Value> attributes,
            Map<String, ArrayDescription> arrays,
            Function<String, StoredTable> table,
            Map<String, String> unreadable) {
        StoredGroup was = catalog.group(name);
        Set<String> nullArrays = new HashSet<>(was.nullArrays());
        Map<String, Long> rowTotals = new HashMap<>(was.rowTotals());
        Map<String, ArrayDescription> all = new HashMap<>(arrays);
        was.tables().forEach(member -> all.putAll(table.apply(member).columns()));
        arrays.values().removeIf(array -> array.traits().form().isColumn());
        all.forEach((member, array) -> {
            StoredArray before = stored(array.path());
            if (before == null) {
                nullArrays.remove(member);
            } else if (!Arrays.equals(before.description().shape(), array.shape())) {
                rowTotals.remove(before.decomposition());
            }
        });
        return new StoredGroup(
                name,
                was.pieceCount(),
                attributes,
                arrays,
                nullArrays,
                was.perPiece(),
                rowTotals,
                was.tables(),
                table,
                unreadable);
    }

    /** A piece, less the rows and the null arrays that its completed group no longer has. */
    static PieceRecord within(StoredGroup group, PieceRecord piece) {
        SortedMap<String, Region> regions = new TreeMap<>(piece.regions());
        regions.entrySet()
                .removeIf(region ->
                        region.getValue() instanceof Rows && !group.rowTotals().containsKey(region.getKey()));
        Set<String> nullArrays = new TreeSet<>(piece.nullArrays());
        nullArrays.retainAll(group.nullArrays());
        return new PieceRecord(piece.group(), regions, piece.values(), nullArrays);
    }

    Stream<PieceRecord> pieces(int shard) {
        Section section = shards.get(shard).pieces();
        return section.length() == 0
                ? Stream.empty()
                : table(OWN + "/pieces/" + shard, bytes -> {
                    if (Section.checksum(bytes) != section.checksum()) {
                        throw new IllegalStateException("it fails its checksum");
                    }
                    return PieceCodec.stream(bytes).filter(piece -> groupPaths().contains(piece.group()));
                });
    }
}
