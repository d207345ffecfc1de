package dev.cairn.storage.internal.format;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.StoredGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The schema of a checkpoint. It grows with the arrays, groups and ranks, and not with the pieces or chunks. */
public final class Catalog {
    private final List<StoredArray> arrays;
    private final Map<String, GroupEntry> groups;
    private final List<Shard> shards;
    private final int[] shardsWithChunks;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<String, Map<String, ArrayDescription>> members = new HashMap<>();

    /** Arrays are numbered by their place in the list, and shards by their rank. */
    private Catalog(List<StoredArray> arrays, Map<String, GroupEntry> groups, List<Shard> shards) {
        this.arrays = arrays;
        this.groups = groups;
        this.shards = shards;
        shardsWithChunks = IntStream.range(0, shards.size())
                .filter(rank -> shards.get(rank).chunks().length() > 0)
                .toArray();
        for (int number = 0; number < arrays.size(); number++) {
            ArrayDescription array = arrays.get(number).description();
            int slash = array.path().lastIndexOf('/');
            numbers.put(array.path(), number);
            members.computeIfAbsent(array.path().substring(0, slash), parent -> new LinkedHashMap<>())
                    .put(array.path().substring(slash + 1), array);
        }
    }

    static Encoder encode(List<StoredArray> arrays, Map<String, GroupEntry> groups, List<Shard> shards) {
        Encoder catalog = new Encoder()
                .list(arrays, (out, array) -> array.encode(out))
                .map(groups, (out, group) -> group.encode(out))
                .list(shards, (out, shard) -> shard.encode(out));
        if (versionFor(arrays) > Header.PLAIN_VERSION) {
            catalog.list(
                    arrays,
                    (out, array) ->
                            CompressionCodec.encode(out, array.description().compression()));
        }
        arrays.forEach(array -> array.encodeLabels(catalog));
        return catalog;
    }

    /** A file has the lowest version that can hold it, so that earlier releases read all that they can. */
    static int versionFor(List<StoredArray> arrays) {
        return arrays.stream().anyMatch(array -> array.description().isCompressed())
                ? Header.VERSION
                : Header.PLAIN_VERSION;
    }

    public static Catalog decode(Decoder in, int version) {
        List<StoredArray> arrays = new ArrayList<>(in.list(StoredArray::decode));
        Map<String, GroupEntry> groups = in.map(GroupEntry::decode);
        List<Shard> shards = in.list(Shard::decode);
        if (version > Header.PLAIN_VERSION) {
            Iterator<Compression> compressions =
                    in.list(CompressionCodec::decode).iterator();
            arrays.replaceAll(array -> array.with(compressions.next()));
        }
        if (in.hasMore()) {
            arrays.replaceAll(array -> array.withLabels(in));
        }
        return new Catalog(arrays, groups, shards);
    }

    public List<StoredArray> arrays() {
        return arrays;
    }

    /** The number of the array at a path, or -1. */
    public int numberOf(String path) {
        return numbers.getOrDefault(path, -1);
    }

    /** The paths of the groups that objects were stored in. */
    public Set<String> groupPaths() {
        return groups.keySet();
    }

    public StoredGroup group(String path) {
        GroupEntry entry = groups.getOrDefault(path, GroupEntry.ABSENT);
        return new StoredGroup(
                path,
                entry.pieceCount(),
                entry.attributes(),
                members.getOrDefault(path, Map.of()),
                entry.nullArrays(),
                entry.perPiece(),
                entry.rowTotals(),
                null);
    }

    public List<Shard> shards() {
        return shards;
    }

    /** The shard whose table has this chunk, if any has. */
    public int shardOf(int array, long chunk) {
        int low = 0;
        int high = shardsWithChunks.length - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            Shard shard = shards.get(shardsWithChunks[middle]);
            if (ChunkTable.compare(shard.firstArray(), shard.firstChunk(), array, chunk) <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return high < 0 ? 0 : shardsWithChunks[low];
    }
}
