package dev.cairn.api.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** What one rank has to say to some of the others, for {@link RankGroup#route}. */
public final class Outbox {
    private final Map<Integer, Encoder> messages = new HashMap<>();

    /** The control message to a rank, to add to. */
    public Encoder to(int rank) {
        return messages.computeIfAbsent(rank, key -> new Encoder());
    }

    public void drain(BiConsumer<Integer, Encoder> action) {
        messages.forEach(action);
        messages.clear();
    }
}
