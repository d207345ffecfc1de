package dev.cairn.api.internal;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one rank has to say to some of the others, for {@link RankGroup#route}. */
public final class Outbox {
    private final Map<Integer, Encoder> messages = new HashMap<>();
    private @Nullable Encoder last;
    private int lastRank;

    /** The control message to a rank, to add to. */
    public Encoder to(int rank) {
        if (last == null || rank != lastRank) {
            last = messages.computeIfAbsent(rank, key -> new Encoder());
            lastRank = rank;
        }
        return last;
    }

    /** Takes out the messages that are not empty, by rank. */
    public SortedMap<Integer, ByteBuffer> drain() {
        SortedMap<Integer, ByteBuffer> bodies = new TreeMap<>();
        for (Map.Entry<Integer, Encoder> message : messages.entrySet()) {
            if (message.getValue().size() > 0) {
                bodies.put(message.getKey(), message.getValue().view());
            }
        }
        messages.clear();
        last = null;
        return bodies;
    }
}
