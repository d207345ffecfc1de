package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Message;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The control messages of one channel that have arrived and not been asked for, in order for each sender and topic. */
final class Mailbox {
    private record Slot(long epoch, int topic) {}

    private final Map<Slot, Map<Integer, Deque<Message>>> slots = new HashMap<>();
    private long oldestEpoch;

    void add(long epoch, int topic, Message message) {
        if (epoch >= oldestEpoch) {
            slots.computeIfAbsent(new Slot(epoch, topic), slot -> new LinkedHashMap<>())
                    .computeIfAbsent(message.from(), from -> new ArrayDeque<>(2))
                    .add(message);
        }
    }

    /** The next control message from a rank, or from any rank if {@code from} is {@link Channel#ANY}. */
    @Nullable
    Message take(long epoch, int topic, int from) {
        if (slots.isEmpty()) {
            return null;
        }
        Slot slot = new Slot(epoch, topic);
        Map<Integer, Deque<Message>> senders = slots.get(slot);
        if (senders == null) {
            return null;
        }
        Deque<Message> queue = from == Channel.ANY ? senders.values().iterator().next() : senders.get(from);
        if (queue == null) {
            return null;
        }
        Message message = queue.remove();
        if (queue.isEmpty()) {
            senders.remove(message.from());
            if (senders.isEmpty()) {
                slots.remove(slot);
            }
        }
        return message;
    }

    /** Drops the control messages of earlier epochs, now and when they arrive. */
    void forgetBefore(long epoch) {
        oldestEpoch = epoch;
        slots.keySet().removeIf(slot -> slot.epoch() < epoch);
    }
}
