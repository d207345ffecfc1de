package dev.cairn.storage.internal.bucket;

import dev.cairn.api.LimitException;
import dev.cairn.api.Phase;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.storage.internal.catalog.IndexRanks;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.directory.FileSpool;
import dev.cairn.storage.internal.format.Alignment;
import dev.cairn.storage.internal.format.FileFinisher;
import dev.cairn.storage.internal.format.ShardWriter;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.ChunkDirectory;
import dev.cairn.storage.internal.store.ChunkRecord;
import dev.cairn.storage.internal.store.StoredSize;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** One rank's extents and shard, as parts of an object that has the bytes of a checkpoint of one file. See {@link ObjectLayout}. */
final class ObjectWriter implements CheckpointWriter {
    /** No two ranks write one block, so there need be no gaps. */
    private static final Alignment NO_GAPS = new Alignment(1);

    private static final String BODY = "body";
    private static final String HELD = "held";

    private final BucketStore.Attempt attempt;
    private final UploadLimits limits;
    private final FileSpool spool;
    private final Context context;
    private final RankGroup ranks;
    private final Multipart upload;
    private final Deque<byte[]> spare = new ArrayDeque<>();

    /** With their offsets in all that this rank has taken. */
    private final List<ChunkRecord> chunks = new ArrayList<>();

    /** By address: what this rank has for the parts that are put together at the end. */
    private final SortedMap<Long, Blocks> pieces = new TreeMap<>();

    private List<StoredArray> arrays = List.of();

    /** A part that is uploaded once enough has come after it. */
    private Blocks full = new Blocks(spare);

    private Blocks filling = new Blocks(spare);
    private long bodyBytes;
    private long partBytes;
    private int nextNumber;
    private int numberAfterBodies;
    private long lastNumber;

    ObjectWriter(
            BucketStore.Attempt attempt, Requests requests, UploadLimits limits, FileSpool spool, Context context) {
        this.attempt = attempt;
        this.limits = limits;
        this.spool = spool;
        this.context = context;
        ranks = context.ranks();
        upload = new Multipart(attempt.upload, requests, limits, context);
    }

    @Override
    public void reserve(List<StoredArray> all, long plannedBytes, long appendedBytes) {
        arrays = all;
        long bound = Math.addExact(plannedBytes, Math.max(0, appendedBytes));
        long total = ranks.sums(Map.of("", bound)).total().getOrDefault("", 0L);
        partBytes = limits.partBytesFor(total);
        RankGroup.Sums sums = ranks.sums(Map.of(BODY, bound / partBytes, HELD, Math.min(bound, limits.minPartBytes())));
        long bodies = sums.total().getOrDefault(BODY, 0L);
        long numbers = 1 + bodies + sums.total().getOrDefault(HELD, 0L) / limits.minPartBytes() + limits.spareParts();
        if (numbers > (long) limits.maxParts() * limits.partsPerSegment()) {
            throw new LimitException(
                    "The checkpoint has " + total + " bytes before compression, and one object can take about "
                            + partBytes * limits.maxParts() * limits.partsPerSegment()
                            + ". Divide the state among several runs, or commit to a directory");
        }
        nextNumber = 2 + Math.toIntExact(sums.below().getOrDefault(BODY, 0L));
        numberAfterBodies = 2 + (int) bodies;
        attempt.hasSegments = numbers > limits.maxParts();
        lastNumber = upload.reserve(numbers, attempt.identity.id());
    }

    @Override
    public void write(Extent extent) {
        long offset = bodyBytes + full.length() + filling.length();
        extent.chunks().forEach(chunk -> chunks.add(chunk.movedBy(offset)));
        filling.add(extent.bytes());
        if (full.length() > 0 && filling.length() >= limits.minPartBytes()) {
            bodyBytes += full.length();
            context.phases().accept(Phase.WRITE);
            upload.send(nextNumber++, List.of(full));
            context.phases().accept(Phase.PACK);
            full = new Blocks(spare);
        }
        if (filling.length() >= partBytes) {
            full = filling;
            filling = new Blocks(spare);
        }
    }

    @Override
    public void append(Extent extent) {
        write(extent);
    }

    @Override
    public Spool spool() {
        return spool;
    }

    @Override
    public StoredSize finish(IndexRanks indexRanks, ByteBuffer pieceTable, @Nullable Manifest manifest) {
        context.phases().accept(Phase.METADATA);
        ObjectLayout layout = new ObjectLayout(limits.minPartBytes());
        List<ByteBuffer> lengths =
                ranks.gather(new Encoder().numbers(new long[] {bodyBytes, full.length() + filling.length()}));
        long[] addresses = ranks.scatter(() -> layout.placeExtents(lengths)).numbers();
        chunks.replaceAll(chunk -> chunk.movedBy(chunk.offset() < bodyBytes ? addresses[0] : addresses[1] - bodyBytes));
        keep(full, addresses[1]);
        keep(filling, addresses[1] + full.length());

        ObjLongConsumer<ByteBuffer> object = (bytes, address) -> keep(new Blocks(spare).add(bytes), address);
        ShardWriter shard = ShardWriter.ofFile(
                arrays, indexRanks::maxRun, ChunkDirectory.toIndexRanks(chunks, indexRanks, ranks), pieceTable);
        List<ByteBuffer> outlines = ranks.gather(shard.outline());
        Decoder place = ranks.scatter(() -> shard.place(outlines, layout.endOfExtents(), NO_GAPS));
        List<ByteBuffer> receipts = ranks.gather(shard.write(object, place));
        StoredSize size = manifest == null
                ? StoredSize.NONE
                : new FileFinisher(shard, receipts, object, attempt.identity.id()).finish(manifest);

        context.phases().accept(Phase.WRITE);
        exchangePieces(layout).forEach((number, part) -> upload.send(number, List.copyOf(part.values())));
        attempt.tags = upload.finish();
        return size;
    }

    private void keep(Blocks bytes, long address) {
        if (bytes.length() > 0) {
            pieces.put(address, bytes);
        }
    }

    /** Collective. Returns the parts that this rank is to upload, each with its pieces by address. */
    private Map<Integer, SortedMap<Long, Blocks>> exchangePieces(ObjectLayout layout) {
        Encoder own = new Encoder();
        pieces.forEach((address, bytes) -> own.number(address).number(bytes.length()));
        List<ByteBuffer> all = ranks.gather(own);
        Decoder answers = ranks.scatter(() -> layout.cutParts(all, numberAfterBodies, lastNumber));
        Map<Integer, SortedMap<Long, Blocks>> parts = new TreeMap<>();
        Outbox outbox = new Outbox();
        pieces.forEach((address, bytes) -> {
            int number = answers.integer();
            int uploader = answers.integer();
            if (uploader == ranks.rank()) {
                parts.computeIfAbsent(number, key -> new TreeMap<>()).put(address, bytes);
            } else {
                outbox.to(uploader)
                        .number(number)
                        .number(address)
                        .list(bytes.buffers().toList(), Encoder::bytes);
                bytes.recycle();
            }
        });
        Message.forEachRecord(ranks.route(outbox), (in, from) -> {
            Blocks bytes = new Blocks(spare);
            parts.computeIfAbsent(in.integer(), key -> new TreeMap<>()).put(in.number(), bytes);
            in.list(Decoder::view).forEach(bytes::add);
        });
        return parts;
    }

    /** A part is durable once the server has acknowledged it. */
    @Override
    public void sync() {}

    @Override
    public void release() {
        upload.release();
        spool.discard();
    }
}
