package dev.cairn.storage.internal.directory;

import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.Phase;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.IndexRanks;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.format.Alignment;
import dev.cairn.storage.internal.format.FileFinisher;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.Part;
import dev.cairn.storage.internal.format.PartList;
import dev.cairn.storage.internal.format.ShardWriter;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.CheckpointWriter.Extent;
import dev.cairn.storage.internal.store.ChunkDirectory;
import dev.cairn.storage.internal.store.ChunkRecord;
import dev.cairn.storage.internal.store.StoredSize;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rank's writes to a checkpoint in parts: its chunks and their index to the part of its group, and its tables to the top file. */
final class PartsWriter implements CheckpointWriter {
    /** One full leaf of an index: fewer chunks are not worth a rank of their own. */
    private static final long MIN_INDEXED_CHUNKS = 64;

    private final PartFolders folders;
    private final OpenFile top;
    private final Identity attempt;
    private final Alignment alignment;
    private final Alignment partAlignment;
    private final FileSpool spool;
    private final Context context;
    private final RankGroup ranks;
    private final WriterGroups writers;
    private final ExtentWriter extents;
    private final @Nullable Increments increments;
    private @Nullable Increment increment;
    private List<StoredArray> arrays = List.of();
    private @Nullable OpenFile part;

    /** That of the part which this rank's group writes now. */
    private int number;

    /** {@code increments} is null unless the session's commits are incremental. */
    PartsWriter(
            PartFolders folders,
            OpenFile top,
            Identity attempt,
            Form form,
            FileSpool spool,
            Context context,
            @Nullable Increments increments) {
        this.folders = folders;
        this.top = top;
        this.attempt = attempt;
        this.spool = spool;
        this.context = context;
        this.increments = increments;
        ranks = context.ranks();
        writers = WriterGroups.of(Objects.requireNonNull(form.parts()), ranks);
        alignment = new Alignment(form.alignment());
        partAlignment = writers.areAlone() ? new Alignment(Long.BYTES) : alignment;
        extents = new ExtentWriter(this::part, writers, partAlignment, context);
    }

    @Override
    public void reserve(List<StoredArray> all, long plannedBytes, long appendedBytes) {
        arrays = all;
        increment = increments == null ? null : increments.begin(attempt, arrays, writers, context);
        number = increment == null ? writers.own() : increment.newPart();
        if (writers.leads() && !writers.areAlone()) {
            // The others open it after the collective below.
            part();
        }
        if (increment == null) {
            extents.reserve(plannedBytes, appendedBytes);
        } else {
            extents.reserve(0, Math.addExact(plannedBytes, Math.max(0, appendedBytes)));
        }
    }

    private OpenFile part() {
        if (part == null) {
            part = writers.leads() ? folders.createPart(attempt.id(), number) : folders.openPart(attempt.id(), number);
        }
        return part;
    }

    private void writePart(ByteBuffer bytes, long address) {
        if (bytes.hasRemaining()) {
            part().write(bytes, address);
        }
    }

    @Override
    public @Nullable Reuse reuse() {
        return increment;
    }

    @Override
    public void write(Extent extent) {
        if (increment == null) {
            extents.write(extent);
        } else {
            extents.append(extent);
        }
    }

    @Override
    public void append(Extent extent) {
        extents.append(extent);
    }

    @Override
    public Spool spool() {
        return spool;
    }

    @Override
    public StoredSize finish(IndexRanks indexRanks, ByteBuffer pieces, @Nullable Manifest manifest) {
        long end = extents.finish();
        if (end > Limits.PART_BYTES) {
            throw new LimitException("A part of " + end + " bytes passes the limit of 16 TiB. Use more parts");
        }
        List<ChunkRecord> written = extents.takeWritten();
        List<ChunkRecord> own = new ArrayList<>(written);
        own.replaceAll(chunk -> chunk.movedBy(Part.startOf(number)));
        List<ChunkRecord> indexed =
                ChunkDirectory.toIndexRanks(increment == null ? own : increment.withReused(own), indexRanks, ranks);
        ShardWriter shard = ShardWriter.ofTop(arrays, indexed, pieces);
        List<ByteBuffer> outlines = ranks.gather(shard.outline());
        Decoder place = ranks.scatter(() -> shard.place(outlines, alignment.up(Header.END), alignment));
        Encoder receipt = shard.write(top::write, place);
        Part fresh = finishPart(writers.areAlone() ? indexOf(written, written.size()) : dealIndex(indexed), end);
        List<Part> parts = increment != null ? increment.finish(fresh) : fresh == null ? List.of() : List.of(fresh);
        if (manifest == null) {
            // Rank 0 is about to read the chunk table.
            ranks.flush();
            context.phases().accept(Phase.SYNC);
            top.syncAndClose();
            context.phases().accept(Phase.METADATA);
        }
        List<ByteBuffer> reports = ranks.gather(new Encoder()
                .bytes(receipt.view())
                .list(parts, Part::encode)
                .text(increment == null ? "" : increment.linkFailure()));
        return manifest == null ? StoredSize.NONE : finishTop(shard, reports, manifest);
    }

    private ShardWriter indexOf(List<ChunkRecord> chunks, long mostOfARank) {
        return ShardWriter.ofPart(
                arrays,
                array -> Math.max(1, Math.min(mostOfARank, arrays.get(array).chunkCount())),
                chunks);
    }

    /**
     * Collective. The index ranks have all chunks in order, so they can deal those of each new part to its writers in even
     * runs, each of which is a subtree of the part's index.
     */
    private ShardWriter dealIndex(List<ChunkRecord> indexed) {
        long[] newParts = writers.numbersOfLeaders(number);
        ToIntFunction<ChunkRecord> groupOf = chunk -> Part.numberAt(chunk.offset()) % writers.count();
        List<ChunkRecord> fresh = indexed.stream()
                .filter(chunk -> newParts[groupOf.applyAsInt(chunk)] == Part.numberAt(chunk.offset()))
                .sorted(ChunkRecord::compare)
                .toList();
        long[] dealt = new long[writers.count()];
        fresh.forEach(chunk -> dealt[groupOf.applyAsInt(chunk)]++);
        Map<String, Long> counts = new HashMap<>();
        IntStream.range(0, dealt.length)
                .filter(group -> dealt[group] > 0)
                .forEach(group -> counts.put(Integer.toString(group), dealt[group]));
        RankGroup.Sums sums = ranks.sums(counts);
        long[] shares = new long[dealt.length];
        for (int group = 0; group < dealt.length; group++) {
            String key = Integer.toString(group);
            dealt[group] = sums.below().getOrDefault(key, 0L);
            shares[group] = Math.max(
                    MIN_INDEXED_CHUNKS,
                    Strided.ceilDiv(sums.total().getOrDefault(key, 0L), writers.membersOf(group).length));
        }
        List<ChunkRecord> mine = ChunkDirectory.send(
                fresh,
                chunk -> {
                    int group = groupOf.applyAsInt(chunk);
                    return writers.membersOf(group)[(int) (dealt[group]++ / shares[group])];
                },
                ranks);
        mine.replaceAll(chunk -> chunk.movedBy(-Part.startOf(number)));
        return indexOf(mine, shares[writers.own()]);
    }

    /** Collective. Returns the new part on its leader, unless it has no chunk and is dropped. */
    private @Nullable Part finishPart(ShardWriter index, long end) {
        List<ByteBuffer> outlines = writers.gather(index.outline());
        Decoder place = writers.scatter(() -> index.place(outlines, end, partAlignment));
        List<ByteBuffer> receipts = writers.gather(index.write(this::writePart, place));
        // The first run of a part's chunks is dealt to its leader.
        if (writers.leads() && index.hasChunks()) {
            return new FileFinisher(index, receipts, this::writePart, attempt.id()).finishPart(number);
        }
        if (writers.leads() && part != null) {
            part.abandon();
            folders.deletePart(attempt.id(), number);
        }
        return null;
    }

    private StoredSize finishTop(ShardWriter shard, List<ByteBuffer> reports, Manifest manifest) {
        List<ByteBuffer> receipts = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        for (ByteBuffer report : reports) {
            Decoder in = new Decoder(report);
            receipts.add(in.view());
            parts.addAll(in.list(Part::decode));
            String linkFailure = in.text();
            if (!linkFailure.isEmpty()) {
                folders.warnOfNoLinks(linkFailure);
            }
        }
        parts.sort(Comparator.comparingInt(Part::number));
        folders.warnIfMany(parts.size());
        return new FileFinisher(shard, receipts, top::write, attempt.id())
                .finishTop(manifest, new PartList(attempt, parts), top, () -> folders.reopen(top));
    }

    @Override
    public void sync() {
        if (part != null) {
            part.syncAndClose();
        }
        top.syncAndClose();
    }

    @Override
    public void release() {
        if (part != null) {
            part.abandon();
        }
        top.abandon();
        spool.discard();
    }

    @Override
    public void published() {
        if (increments != null && increment != null) {
            increments.remember(increment);
        }
    }
}
