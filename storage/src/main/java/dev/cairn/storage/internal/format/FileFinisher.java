package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.catalog.GroupEntry;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.catalog.Summary;
import dev.cairn.storage.internal.hdf5.ChunkTree;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Makes a file whose chunks and shards are written into a whole HDF5 file: one write at its end, one at its start. */
public final class FileFinisher {
    private static final String OWN = "/" + Names.RESERVED;
    private static final long NOWHERE = -1;

    private final ShardWriter own;
    private final List<Shard> shards = new ArrayList<>();
    private final List<ByteBuffer> smallShards = new ArrayList<>();
    private final List<ChunkRun> runs = new ArrayList<>();
    private final ObjectTree objects = new ObjectTree();

    /** Takes what {@link ShardWriter#write} returned on each rank, in rank order. */
    public FileFinisher(ShardWriter own, List<ByteBuffer> receipts) {
        this.own = own;
        for (ByteBuffer receipt : receipts) {
            Decoder in = new Decoder(receipt);
            smallShards.add(in.view());
            shards.add(Shard.decode(in));
            runs.addAll(in.list(ChunkRun::decode));
        }
    }

    /** Returns the length of the file. */
    public long finish(OpenFile file, UUID id, CheckpointWriter.Manifest manifest) {
        Summary summary = manifest.summary();
        long address = own.end;
        ByteBuffer summaryBytes = summary.encode();
        ByteBuffer catalogBytes =
                FileCatalog.encode(own.arrays, manifest.groups(), shards).view();
        Section summarySection = Section.of(address, summaryBytes);
        Section catalogSection = Section.of(summarySection.end(), catalogBytes);

        summary.tags().forEach((key, value) -> objects.attribute("/", key, new Value.Text(value)));
        long start =
                address - smallShards.stream().mapToLong(ByteBuffer::remaining).sum();
        List<ByteBuffer> tail = new ArrayList<>(smallShards);
        tail.addAll(List.of(summaryBytes, catalogBytes));
        long objectsAddress = addArrays(catalogSection.end(), tail);
        manifest.groups().forEach(this::addGroup);
        manifest.dimensions().addTo(objects);
        int version = FileCatalog.versionFor(own.arrays, manifest.groups());
        addOwnTables(version, summary, summarySection, catalogSection);
        ObjectTree.Encoded encoded = objects.encode(objectsAddress);
        tail.add(encoded.bytes());

        ByteBuffer all = ByteBuffer.allocate(
                Math.toIntExact(objectsAddress - start + encoded.bytes().remaining()));
        tail.forEach(all::put);
        int structuresAt = (int) (catalogSection.end() - start);
        Section structures = Section.of(catalogSection.end(), all.slice(structuresAt, all.capacity() - structuresAt));
        file.write(all.flip(), start);
        long parent = summary.ancestry().parent().orElse(0);
        Header header = new Header(version, id, structures.end(), summarySection, catalogSection, structures, parent);
        file.write(header.encode(encoded.rootAddress()), 0);
        return structures.end();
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

    /** Adds the datasets, and appends the tops of their indexes. Returns the address after those. */
    private long addArrays(long address, List<ByteBuffer> tail) {
        long next = address;
        for (int array = 0, from = 0, to = 0; array < own.arrays.size(); array++, from = to) {
            while (to < runs.size() && runs.get(to).array() == array) {
                to++;
            }
            StoredArray stored = own.arrays.get(array);
            ArrayDescription description = stored.description();
            String path = description.path();

            ChunkTree tree = own.treeOf(array);
            if (tree == null) {
                objects.array(
                        description, null, from == to ? NOWHERE : runs.get(from).address());
            } else {
                long root = NOWHERE;
                if (from < to) {
                    ByteBuffer top = ByteBuffer.allocate(Math.toIntExact(tree.topBytes(to - from)))
                            .order(ByteOrder.LITTLE_ENDIAN);
                    root = tree.encodeTop(
                            runs.subList(from, to).stream().map(ChunkRun::part).toList(),
                            runs.get(to - 1).lastChunk(),
                            next,
                            top);
                    tail.add(top.flip());
                    next += top.remaining();
                }
                objects.array(description, stored.chunk(), root);
            }
            if (!description.traits().units().isEmpty()) {
                objects.attribute(
                        path, "units", new Value.Text(description.traits().units()));
            }
        }
        return next;
    }

    private void addOwnTables(int version, Summary summary, Section summarySection, Section catalogSection) {
        objects.attribute(OWN, "format_version", new Value.Scalar(ElementType.INT, version));
        objects.attribute(OWN, "sequence", new Value.Scalar(ElementType.LONG, summary.sequence()));
        objects.attribute(
                OWN, "committed_at", new Value.Text(summary.committedAt().toString()));
        objects.attribute(OWN, "rank_count", new Value.Scalar(ElementType.INT, summary.rankCount()));
        objects.contiguous(OWN + "/header", ElementType.BYTE, new long[] {Header.END - Header.START}, Header.START);
        addBytes(OWN + "/summary", summarySection);
        addBytes(OWN + "/catalog", catalogSection);
        for (int rank = 0; rank < shards.size(); rank++) {
            Section chunks = shards.get(rank).chunks();
            if (chunks.length() > 0) {
                objects.table(
                        OWN + "/chunks/" + rank,
                        ChunkTable.COLUMNS,
                        chunks.length() / ChunkTable.ROW_BYTES,
                        chunks.address());
            }
            addBytes(OWN + "/pieces/" + rank, shards.get(rank).pieces());
        }
    }

    private void addBytes(String path, Section section) {
        if (section.length() > 0) {
            objects.contiguous(path, ElementType.BYTE, new long[] {section.length()}, section.address());
        }
    }
}
