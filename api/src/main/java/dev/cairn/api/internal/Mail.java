package dev.cairn.api.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** What one rank has to say to some of the others, for {@link RankGroup#route}. */
public final class Mail {
    private final Map<Integer, Encoder> letters = new HashMap<>();

    /** The letter to a rank, to add to. */
    public Encoder to(int rank) {
        return letters.computeIfAbsent(rank, key -> new Encoder());
    }

    public void drain(BiConsumer<Integer, Encoder> action) {
        letters.forEach(action);
        letters.clear();
    }
}
