package dev.cairn.storage.internal.directory;

import com.dynatrace.hash4j.hashing.ByteAccess;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.format.Part;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One rank's share of an incremental commit: it links the parts of an earlier checkpoint, and finds the chunks that they have. */
final class Increment implements CheckpointWriter.Reuse {
    private static final Hasher128 HASHER = Hashing.xxh3_128();
    private static final ByteAccess<ByteBuffer> BYTES = ByteAccess.forByteBuffer(ByteOrder.LITTLE_ENDIAN);

    /** The chunks of an earlier checkpoint, by the numbers that their arrays have now. */
    private record Earlier(ChunkDigests chunks, int[] numbers) {
        static Earlier of(Increments.@Nullable Known known, List<StoredArray> arrays) {
            List<StoredArray> before = known == null ? List.of() : known.arrays();
            Map<String, Integer> byPath = new HashMap<>();
            before.forEach(array -> byPath.put(array.description().path(), byPath.size()));
            int[] numbers = new int[arrays.size()];
            Arrays.setAll(numbers, now -> {
                int then = byPath.getOrDefault(arrays.get(now).description().path(), -1);
                return then >= 0 && before.get(then).isStoredLike(arrays.get(now)) ? then : -1;
            });
            return new Earlier(known == null ? new ChunkDigests() : known.chunks(), numbers);
        }

        int rowOf(int array, long chunk) {
            return chunks.find(numbers[array], chunk);
        }

        boolean hasChecksum(int row, int checksum) {
            return row >= 0 && chunks.checksum(row) == checksum;
        }
    }

    private final PartFolders folders;
    private final Identity attempt;
    private final List<StoredArray> arrays;
    private final WriterGroups writers;
    private final Earlier base;
    private final boolean hasBase;
    private final @Nullable Earlier parent;
    private final ChunkDigests digests = new ChunkDigests();
    private final List<ChunkRecord> reused = new ArrayList<>();

    /** On a leader, the parts that it has linked, and in the end those that the checkpoint uses. */
    private final List<UsedPart> parts = new ArrayList<>();

    /** A group's parts have the numbers {@code group + slot * groups}. These are the slots of the linked ones. */
    private final BitSet linked;

    private final long[] liveBytes;
    private String linkFailure = "";
    private volatile boolean hasQuietChunk;

    /**
     * Collective.
     *
     * @param base the checkpoint to build on, if there is one
     * @param restlessParent the parent, if all cells are expected to have changed since. Only those that seem not to get a digest then
     */
    Increment(
            PartFolders folders,
            Identity attempt,
            List<StoredArray> arrays,
            WriterGroups writers,
            Increments.@Nullable Known base,
            Increments.@Nullable Known restlessParent) {
        this.folders = folders;
        this.attempt = attempt;
        this.arrays = arrays;
        this.writers = writers;
        this.base = Earlier.of(base, arrays);
        hasBase = base != null;
        parent = restlessParent == null ? null : Earlier.of(restlessParent, arrays);
        liveBytes = new long[UsedPart.mostOfAGroup(writers.count())];
        linked = base == null
                ? new BitSet()
                : BitSet.valueOf(writers.broadcast(() -> link(base)).view());
    }

    private Encoder link(Increments.Known from) {
        BitSet slots = new BitSet();
        for (UsedPart used : UsedPart.worthKeeping(from.parts(), liveBytes.length)) {
            try {
                if (folders.linkPart(from.checkpoint(), attempt.id(), used.part())) {
                    parts.add(used);
                    slots.set(slotOf(used.part().number()));
                }
            } catch (IOException e) {
                linkFailure = Io.reason(e);
            }
        }
        return new Encoder().bytes(slots.toByteArray());
    }

    private int slotOf(int part) {
        return part / writers.count();
    }

    int newPart() {
        return writers.own() + linked.nextClearBit(0) * writers.count();
    }

    /** Why a part could not be linked; empty if all could. */
    String linkFailure() {
        return linkFailure;
    }

    @Override
    public boolean has(int array, long chunk, ByteBuffer cells, int checksum) {
        int row = base.rowOf(array, chunk);
        boolean isCompressed = arrays.get(array).description().isCompressed();
        boolean mayBeSame = row >= 0 && (isCompressed || base.hasChecksum(row, checksum));
        boolean isQuiet = parent != null && !isCompressed && parent.hasChecksum(parent.rowOf(array, chunk), checksum);
        long high = 0;
        long low = 0;
        if (parent == null || isCompressed || mayBeSame || isQuiet) {
            HashValue128 digest = HASHER.hashBytesTo128Bits(cells, cells.position(), cells.remaining(), BYTES);
            high = digest.getMostSignificantBits();
            low = digest.getLeastSignificantBits();
        }
        ChunkRecord same = mayBeSame && base.chunks.hasDigest(row, high, low) ? base.chunks.record(row, array) : null;
        if (same != null || isQuiet) {
            hasQuietChunk = true;
        }
        boolean isReused = same != null && linked.get(slotOf(Part.numberAt(same.offset())));
        synchronized (this) {
            digests.add(array, chunk, high, low);
            if (isReused) {
                reused.add(same);
            }
        }
        return isReused;
    }

    @Override
    public synchronized long bytesReused() {
        return reused.stream().mapToLong(ChunkRecord::length).sum();
    }

    /** Takes the chunks that this rank has written, and returns all that it has in the checkpoint. */
    List<ChunkRecord> withReused(List<ChunkRecord> written) {
        List<ChunkRecord> all = new ArrayList<>(written);
        synchronized (this) {
            all.addAll(reused);
        }
        all.sort(ChunkRecord::compare);
        digests.locate(all);
        all.forEach(chunk -> liveBytes[slotOf(Part.numberAt(chunk.offset()))] += chunk.length());
        return all;
    }

    /** Collective. A leader gives its new part if it has one, unlinks those that nothing uses, and returns all that are left. */
    List<Part> finish(@Nullable Part fresh) {
        List<ByteBuffer> all = writers.gather(new Encoder().numbers(liveBytes));
        if (!writers.leads()) {
            return List.of();
        }
        long[] live = new long[liveBytes.length];
        for (ByteBuffer member : all) {
            long[] own = new Decoder(member).numbers();
            Arrays.setAll(live, slot -> live[slot] + own[slot]);
        }
        parts.replaceAll(used -> new UsedPart(
                used.part(), used.chunkBytes(), live[slotOf(used.part().number())]));
        parts.stream()
                .filter(used -> used.liveBytes() == 0)
                .forEach(used -> folders.deletePart(attempt.id(), used.part().number()));
        parts.removeIf(used -> used.liveBytes() == 0);
        if (fresh != null) {
            long bytes = live[slotOf(fresh.number())];
            parts.add(new UsedPart(fresh, bytes, bytes));
        }
        return parts.stream().map(UsedPart::part).toList();
    }

    boolean hasChangedWholly() {
        return hasBase && !hasQuietChunk;
    }

    Increments.Known known() {
        return new Increments.Known(attempt, arrays, digests, List.copyOf(parts));
    }
}
