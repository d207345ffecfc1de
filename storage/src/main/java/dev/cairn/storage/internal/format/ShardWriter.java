package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.hdf5.ChunkTree;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one rank's {@link Shard}, in one extent. From the {@link #outline} of each, rank 0 tells it its address,
 * and the index nodes of its neighbours that its own must point to.
 */
public final class ShardWriter {
    private static final int SMALL_BYTES = 4096;
    /** If blocks for the small shards would take more than this, rank 0 writes those shards back to back instead. */
    private static final long MAX_PADDING_BYTES = 1 << 20;

    final List<StoredArray> arrays;
    /** For each array, the most chunks that any shard has. Null if the chunks lie in other files, which have their indexes. */
    private final @Nullable IntToLongFunction maxRun;

    private final List<ChunkRecord> chunks;
    private final ByteBuffer pieces;
    /** Addresses of index parts count from the start of the extent. */
    private final List<ChunkRun> runs = new ArrayList<>();

    private final int tableBytes;
    private final int indexEnd;
    /** On rank 0, after {@link #place}: the end of the shards of all ranks. */
    long end;

    /** Takes the chunks that this rank is the index rank of, and the records of its own pieces. */
    public static ShardWriter ofFile(
            List<StoredArray> arrays, IntToLongFunction maxRun, List<ChunkRecord> chunks, ByteBuffer pieces) {
        return new ShardWriter(arrays, maxRun, chunks, pieces, true);
    }

    /** A shard with no index nodes. */
    public static ShardWriter ofTop(List<StoredArray> arrays, List<ChunkRecord> chunks, ByteBuffer pieces) {
        return new ShardWriter(arrays, null, chunks, pieces, true);
    }

    /** A shard with only index nodes. */
    public static ShardWriter ofPart(List<StoredArray> arrays, IntToLongFunction maxRun, List<ChunkRecord> chunks) {
        return new ShardWriter(arrays, maxRun, chunks, ByteBuffer.allocate(0), false);
    }

    private ShardWriter(
            List<StoredArray> arrays,
            @Nullable IntToLongFunction maxRun,
            List<ChunkRecord> chunks,
            ByteBuffer pieces,
            boolean hasTable) {
        this.arrays = arrays;
        this.maxRun = maxRun;
        this.chunks = new ArrayList<>(chunks);
        this.pieces = pieces;
        this.chunks.sort(ChunkRecord::compare);
        Heartbeat.beat();
        tableBytes = Math.multiplyExact(hasTable ? chunks.size() : 0, ChunkTable.ROW_BYTES);
        long offset = tableBytes;
        for (int from = 0, to = 0; from < chunks.size(); from = to) {
            ChunkRecord first = this.chunks.get(from);
            while (to < chunks.size() && this.chunks.get(to).array() == first.array()) {
                to++;
            }
            ChunkTree tree = treeOf(first.array());
            runs.add(new ChunkRun(
                    first.array(),
                    first.chunk(),
                    this.chunks.get(to - 1).chunk(),
                    to - from,
                    tree == null ? first.offset() : offset));
            offset += tree == null ? 0 : tree.partBytes(to - from);
        }
        indexEnd = Math.toIntExact(offset);
    }

    /** The form of an array's HDF5 chunk index, the same on all ranks; null if it needs none. */
    @Nullable
    ChunkTree treeOf(int array) {
        StoredArray stored = arrays.get(array);
        ArrayTraits traits = stored.description().traits();
        return maxRun == null || stored.isContiguous()
                ? null
                : new ChunkTree(
                        traits.folded(stored.description().shape()),
                        traits.folded(stored.chunk()),
                        traits.type().bytes() * Math.max(1, traits.form().folded()),
                        maxRun.applyAsLong(array));
    }

    public boolean hasChunks() {
        return !chunks.isEmpty();
    }

    /** This shard's size, and the only two runs whose arrays may go on in other shards. */
    public Encoder outline() {
        List<ChunkRun> edges = runs.isEmpty() ? List.of() : List.of(runs.get(0), runs.get(runs.size() - 1));
        return new Encoder().number((long) indexEnd + pieces.remaining()).list(edges, ChunkRun::encode);
    }

    /**
     * On rank 0: what each rank needs for {@link #write}.
     *
     * @param outlines those of all ranks
     * @param start where the shards begin, aligned
     */
    public List<Encoder> place(List<ByteBuffer> outlines, long start, Alignment alignment) {
        long[] sizes = new long[outlines.size()];
        List<List<ChunkRun>> edges = new ArrayList<>();
        long smallOnes = 0;
        for (int rank = 0; rank < sizes.length; rank++) {
            Decoder in = new Decoder(outlines.get(rank));
            sizes[rank] = in.number();
            edges.add(in.list(ChunkRun::decode));
            smallOnes += sizes[rank] > 0 && sizes[rank] < SMALL_BYTES ? 1 : 0;
        }
        long handedBelow = smallOnes > MAX_PADDING_BYTES / alignment.bytes() ? SMALL_BYTES : 0;
        long[] addresses = addresses(sizes, handedBelow, start, alignment);
        List<Encoder> places = new ArrayList<>();
        List<ChunkRun> before = List.of();
        for (int rank = 0; rank < sizes.length; rank++) {
            places.add(new Encoder()
                    .number(addresses[rank])
                    .flag(sizes[rank] < handedBelow)
                    .list(before, ChunkRun::encode));
            before = edges.get(rank).isEmpty()
                    ? before
                    : List.of(edges.get(rank).get(1).movedBy(addresses[rank]));
        }
        List<ChunkRun> after = List.of();
        for (int rank = sizes.length - 1; rank >= 0; rank--) {
            places.get(rank).list(after, ChunkRun::encode);
            after = edges.get(rank).isEmpty()
                    ? after
                    : List.of(edges.get(rank).get(0).movedBy(addresses[rank]));
        }
        return places;
    }

    private static @Nullable ChunkRun neighbour(Decoder place) {
        return place.flag() ? ChunkRun.decode(place) : null;
    }

    /** Writes the shard, and returns the receipt for {@link FileFinisher}. */
    public Encoder write(ObjLongConsumer<ByteBuffer> file, Decoder place) {
        long address = place.number();
        boolean small = place.flag();
        ChunkRun before = neighbour(place);
        ChunkRun after = neighbour(place);
        ByteBuffer out = ByteBuffer.allocate(indexEnd).order(ByteOrder.LITTLE_ENDIAN);
        for (int row = 0; row < tableBytes / ChunkTable.ROW_BYTES; row++) {
            Heartbeat.count(row);
            ChunkTable.append(out, chunks.get(row));
        }
        List<ChunkRun> placed = encodeIndexes(address, before, after, out);
        out.flip();
        if (!small) {
            file.accept(out, address);
            file.accept(pieces, address + indexEnd);
        }
        ByteBuffer handedOver = ByteBuffer.allocate(small ? indexEnd + pieces.remaining() : 0);
        if (small) {
            handedOver.put(out.duplicate()).put(pieces.duplicate());
        }
        Encoder receipt = new Encoder().bytes(handedOver.flip());
        new Shard(
                        Section.of(address, out.slice(0, tableBytes)),
                        runs.isEmpty() ? 0 : runs.get(0).array(),
                        runs.isEmpty() ? 0 : runs.get(0).firstChunk(),
                        Section.of(address + tableBytes, out.slice(tableBytes, indexEnd - tableBytes)),
                        Section.of(address + indexEnd, pieces))
                .encode(receipt);
        return receipt.list(maxRun == null ? List.of() : placed, ChunkRun::encode);
    }

    /** The shards that their ranks write have blocks of their own. Those that rank 0 writes follow. */
    private long[] addresses(long[] sizes, long handedBelow, long start, Alignment alignment) {
        long[] addresses = new long[sizes.length];
        end = start;
        for (boolean small : new boolean[] {false, true}) {
            for (int rank = 0; rank < sizes.length; rank++) {
                if (small == (sizes[rank] < handedBelow)) {
                    addresses[rank] = end;
                    end = Math.addExact(end, sizes[rank]);
                    end = small ? end : alignment.up(end);
                }
            }
        }
        return addresses;
    }

    private List<ChunkRun> encodeIndexes(
            long address, @Nullable ChunkRun before, @Nullable ChunkRun after, ByteBuffer out) {
        long[] numbers = new long[chunks.size()];
        long[] addresses = new long[chunks.size()];
        for (int row = 0; row < numbers.length; row++) {
            numbers[row] = chunks.get(row).chunk();
            addresses[row] = chunks.get(row).offset();
        }
        int[] sizes = new int[chunks.size()];
        List<ChunkRun> placed = new ArrayList<>();
        int from = 0;
        for (ChunkRun run : runs) {
            Heartbeat.beat();
            ChunkTree tree = treeOf(run.array());
            if (tree == null) {
                placed.add(run);
            } else {
                placed.add(run.movedBy(address));
                StoredArray array = arrays.get(run.array());
                int maskBytes = ChunkGrid.of(array.description(), array.chunk()).maskBytes();
                for (int row = from; row < from + run.count(); row++) {
                    sizes[row] = chunks.get(row).length() - maskBytes;
                }
                ChunkTree.Part part = run.movedBy(address).part();
                tree.encodePart(
                        part, numbers, addresses, sizes, from, partBeside(run, before), partBeside(run, after), out);
            }
            from += run.count();
        }
        return placed;
    }

    private static ChunkTree.@Nullable Part partBeside(ChunkRun run, @Nullable ChunkRun neighbour) {
        return neighbour != null && neighbour.array() == run.array() ? neighbour.part() : null;
    }
}
