package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.catalog.GroupEntry;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.catalog.Summary;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.StoredSize;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;

/** Makes a file whose chunks and shards are written into a whole HDF5 file, by writing its tail and then its header. */
public final class FileFinisher {
    /** The attribute of {@code /.cairn} that only a part has. */
    public static final String PART = "part";

    private static final String OWN = Tail.OWN;

    private final List<StoredArray> arrays;
    private final ObjLongConsumer<ByteBuffer> file;
    private final UUID id;
    private final Tail tail;
    private final ObjectTree objects;

    /** Takes what {@link ShardWriter#write} returned on each writer of the file, in order. */
    public FileFinisher(ShardWriter own, List<ByteBuffer> receipts, ObjLongConsumer<ByteBuffer> file, UUID id) {
        this.file = file;
        this.id = id;
        arrays = own.arrays;
        tail = new Tail(own, receipts, file);
        objects = tail.objects;
    }

    /** Finishes a checkpoint of one file, with one write at its end and one at its start. */
    public StoredSize finish(CheckpointWriter.Manifest manifest) {
        Tables tables = addTables(manifest, FileCatalog.versionFor(arrays, manifest.groups()));
        long start = tail.end();
        tail.addArrays(true);
        return finish(manifest, tables, start, Header.Top.NONE);
    }

    /**
     * Finishes the top file of a checkpoint in parts. The other ranks must have closed it.
     *
     * @param own the same file as this writes to
     * @param afresh opens it again, to read what the others have written
     */
    public StoredSize finishTop(
            CheckpointWriter.Manifest manifest, PartList parts, OpenFile own, Supplier<OpenFile> afresh) {
        Tables tables = addTables(manifest, Header.VERSION);
        Section list = tail.add(parts.encode());
        addBytes(OWN + "/parts", list);
        // This host then knows that the file reaches beyond the shards, whatever it has cached of its length.
        tail.flush();
        ViewWriter view = new ViewWriter(parts, objects, own, list.end());
        try (OpenFile shards = afresh.get()) {
            view.add(arrays, new ChunkScan(shards, tail.shards));
        }
        tail.skipTo(view.end());
        return finish(manifest, tables, view.end(), new Header.Top(list, parts.size(), view.checksum()));
    }

    /** Finishes a part, which has a dataset for each array that it has chunks of. */
    public Part finishPart(int number) {
        Section nodes = tail.add(new Encoder()
                .list(tail.shards, (out, shard) -> shard.index().encode(out))
                .view());
        tail.addArrays(false);
        objects.attribute(OWN, PART, new Value.Scalar(ElementType.INT, number));
        Tail.Structures structures = tail.finish(nodes.end());
        ByteBuffer header = new Header(
                        Header.VERSION,
                        id,
                        tail.end(),
                        Section.NONE,
                        nodes,
                        structures.section(),
                        number,
                        Header.Top.NONE)
                .encode(structures.root());
        file.accept(header, 0);
        return new Part(number, tail.end(), Section.checksum(header));
    }

    private record Tables(int version, Section summary, Section catalog) {}

    private Tables addTables(CheckpointWriter.Manifest manifest, int version) {
        manifest.summary().tags().forEach((key, value) -> objects.attribute("/", key, new Value.Text(value)));
        return new Tables(
                version,
                tail.add(manifest.summary().encode()),
                tail.add(FileCatalog.encode(arrays, manifest.groups(), tail.shards, version)
                        .view()));
    }

    private StoredSize finish(CheckpointWriter.Manifest manifest, Tables tables, long start, Header.Top top) {
        for (StoredArray array : arrays) {
            String units = array.description().traits().units();
            if (!units.isEmpty()) {
                objects.attribute(array.description().path(), "units", new Value.Text(units));
            }
        }
        manifest.groups().forEach(this::addGroup);
        manifest.dimensions().addTo(objects);
        addOwnTables(tables, manifest.summary());
        Tail.Structures structures = tail.finish(start);
        long parent = manifest.summary().ancestry().parent().orElse(0);
        Header header = new Header(
                tables.version, id, tail.end(), tables.summary, tables.catalog, structures.section(), parent, top);
        file.accept(header.encode(structures.root()), 0);
        return new StoredSize(
                Math.addExact(tail.end(), top.parts().bytes()), top.parts().parts());
    }

    /** After the datasets, since a table of one column has its attributes on that. */
    private void addGroup(String path, GroupEntry group) {
        objects.group(path.isEmpty() ? "/" : path);
        group.attributes().forEach((name, value) -> {
            String full = path + "/" + name;
            int slash = full.lastIndexOf('/');
            objects.attribute(full.substring(0, Math.max(1, slash)), full.substring(slash + 1), value);
        });
    }

    private void addOwnTables(Tables tables, Summary summary) {
        objects.attribute(OWN, "format_version", new Value.Scalar(ElementType.INT, tables.version));
        objects.attribute(OWN, "sequence", new Value.Scalar(ElementType.LONG, summary.sequence()));
        objects.attribute(
                OWN, "committed_at", new Value.Text(summary.committedAt().toString()));
        objects.attribute(OWN, "rank_count", new Value.Scalar(ElementType.INT, summary.rankCount()));
        objects.contiguous(OWN + "/header", ElementType.BYTE, new long[] {Header.END - Header.START}, Header.START);
        addBytes(OWN + "/summary", tables.summary);
        addBytes(OWN + "/catalog", tables.catalog);
        for (int rank = 0; rank < tail.shards.size(); rank++) {
            Section chunks = tail.shards.get(rank).chunks();
            if (chunks.length() > 0) {
                objects.table(
                        OWN + "/chunks/" + rank,
                        ChunkTable.COLUMNS,
                        chunks.length() / ChunkTable.ROW_BYTES,
                        chunks.address());
            }
            addBytes(OWN + "/pieces/" + rank, tail.shards.get(rank).pieces());
        }
    }

    private void addBytes(String path, Section section) {
        if (section.length() > 0) {
            objects.contiguous(path, ElementType.BYTE, new long[] {section.length()}, section.address());
        }
    }
}
