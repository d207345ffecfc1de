package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.GroupEntry;
import dev.cairn.storage.internal.catalog.StoredArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A catalog as a file stores it, with the shard of each rank that wrote. */
public record FileCatalog(Catalog catalog, Shards shards) {
    static Encoder encode(List<StoredArray> arrays, Map<String, GroupEntry> groups, List<Shard> shards, int version) {
        Encoder catalog = new Encoder()
                .list(arrays, (out, array) -> array.encode(out))
                .map(groups, (out, group) -> group.encode(out))
                .list(shards, (out, shard) -> shard.encode(out));

        if (version > Header.PLAIN_VERSION) {
            catalog.list(arrays, (out, array) -> array.encodeCompression(out));
        }
        if (version > Header.COMPRESSED_VERSION) {
            arrays.forEach(array -> array.description().traits().form().encode(catalog));
        }
        // The copy of an older checkpoint must not claim to know what that did not.
        if (arrays.stream().allMatch(array -> array.decomposition() != null)) {
            arrays.forEach(array -> array.encodeLabels(catalog));
        }
        return catalog;
    }

    /** A file has the lowest version that can hold it, so that earlier releases read all that they can. */
    static int versionFor(List<StoredArray> arrays, Map<String, GroupEntry> groups) {
        if (groups.containsKey("")
                || groups.values().stream().anyMatch(group -> !group.tables().isEmpty())
                || arrays.stream()
                        .anyMatch(array -> !array.description().traits().form().equals(CellForm.PLAIN))) {
            return Header.TABLES_VERSION;
        }
        return arrays.stream().anyMatch(array -> array.description().isCompressed())
                ? Header.COMPRESSED_VERSION
                : Header.PLAIN_VERSION;
    }

    public static FileCatalog decode(Decoder in, int version) {
        List<StoredArray> arrays = new ArrayList<>(in.list(StoredArray::decode));
        Map<String, GroupEntry> groups = in.map(GroupEntry::decode);
        Shards shards = new Shards(in);
        if (version > Header.PLAIN_VERSION) {
            in.count();
            arrays.replaceAll(array -> array.withCompression(in));
        }
        if (version > Header.COMPRESSED_VERSION) {
            arrays.replaceAll(array -> array.withForm(in));
        }
        if (in.hasMore()) {
            arrays.replaceAll(array -> array.withLabels(in));
        }
        return new FileCatalog(new Catalog(arrays, groups), shards);
    }
}
