package dev.cairn.storage.internal.store;

import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.storage.internal.catalog.IndexRanks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Brings the records of chunks from the ranks that wrote them to those that index them. */
public final class ChunkDirectory {
    private ChunkDirectory() {}

    /** Collective. Returns the records that came to this rank. */
    public static List<ChunkRecord> send(List<ChunkRecord> chunks, ToIntFunction<ChunkRecord> rankOf, RankGroup ranks) {
        Outbox outbox = new Outbox();
        for (int number = 0; number < chunks.size(); number++) {
            Heartbeat.count(number);
            chunks.get(number).encode(outbox.to(rankOf.applyAsInt(chunks.get(number))));
        }
        List<ChunkRecord> received = new ArrayList<>();
        Message.forEachRecord(ranks.route(outbox), (in, rank) -> received.add(ChunkRecord.decode(in)));
        return received;
    }

    /** Collective. */
    public static List<ChunkRecord> toIndexRanks(List<ChunkRecord> chunks, IndexRanks indexRanks, RankGroup ranks) {
        return send(chunks, chunk -> indexRanks.rankOf(chunk.array(), chunk.chunk()), ranks);
    }
}
