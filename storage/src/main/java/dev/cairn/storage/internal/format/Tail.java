package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Names;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.hdf5.ChunkTree;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** Collects the end of a file whose chunks and shards are written: the small shards, tables, the tops of the indexes, and the objects. */
final class Tail {
    static final String OWN = "/" + Names.RESERVED;
    static final long NOWHERE = -1;

    final List<Shard> shards = new ArrayList<>();
    final ObjectTree objects = new ObjectTree();
    private final ShardWriter own;
    private final ObjLongConsumer<ByteBuffer> file;
    private final List<ChunkRun> runs = new ArrayList<>();

    /** The bytes before {@link #end} that are not yet written. */
    private final List<ByteBuffer> pending = new ArrayList<>();

    private long end;

    /** The HDF5 structures, and the root among them. */
    record Structures(Section section, long root) {}

    /** Takes what {@link ShardWriter#write} returned on each writer of the file, in order. */
    Tail(ShardWriter own, List<ByteBuffer> receipts, ObjLongConsumer<ByteBuffer> file) {
        this.own = own;
        this.file = file;
        end = own.end;
        for (ByteBuffer receipt : receipts) {
            Decoder in = new Decoder(receipt);
            pending.add(in.view());
            shards.add(Shard.decode(in));
            runs.addAll(in.list(ChunkRun::decode));
        }
    }

    long end() {
        return end;
    }

    Section add(ByteBuffer bytes) {
        Section section = Section.of(end, bytes);
        pending.add(bytes);
        end = section.end();
        return section;
    }

    /** Writes what has been added, in one call. */
    ByteBuffer flush() {
        ByteBuffer all = ByteBuffer.allocate(Math.toIntExact(
                pending.stream().mapToLong(ByteBuffer::remaining).sum()));
        pending.forEach(all::put);
        pending.clear();
        file.accept(all.flip(), end - all.remaining());
        return all;
    }

    /** After {@link #flush}: goes on beyond what the caller has written itself. */
    void skipTo(long address) {
        end = address;
    }

    /** Adds the datasets whose chunks lie in this file, and the tops of their indexes. */
    void addArrays(boolean alsoWithoutChunks) {
        for (int array = 0, from = 0, to = 0; array < own.arrays.size(); array++, from = to) {
            while (to < runs.size() && runs.get(to).array() == array) {
                to++;
            }
            if (from < to || alsoWithoutChunks) {
                addArray(array, runs.subList(from, to));
            }
        }
    }

    private void addArray(int array, List<ChunkRun> itsRuns) {
        StoredArray stored = own.arrays.get(array);
        ChunkTree tree = own.treeOf(array);
        long address = itsRuns.isEmpty() ? NOWHERE : itsRuns.get(0).address();
        if (tree != null && !itsRuns.isEmpty()) {
            ByteBuffer top = ByteBuffer.allocate(Math.toIntExact(tree.topBytes(itsRuns.size())))
                    .order(ByteOrder.LITTLE_ENDIAN);
            address = tree.encodeTop(
                    itsRuns.stream().map(ChunkRun::part).toList(),
                    itsRuns.get(itsRuns.size() - 1).lastChunk(),
                    end,
                    top);
            add(top.flip());
        }
        objects.array(stored.description(), tree == null ? null : stored.chunk(), address);
    }

    /** Adds the objects, and writes all. The structures begin at {@code start}. */
    Structures finish(long start) {
        ObjectTree.Encoded encoded = objects.encode(end);
        pending.add(encoded.bytes());
        end = Math.addExact(end, encoded.bytes().remaining());
        ByteBuffer all = flush();
        int length = (int) (end - start);
        return new Structures(Section.of(start, all.slice(all.capacity() - length, length)), encoded.rootAddress());
    }
}
