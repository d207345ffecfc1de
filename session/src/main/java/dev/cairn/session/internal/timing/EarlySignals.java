package dev.cairn.session.internal.timing;

import dev.cairn.api.CheckpointPolicy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the signals that come between a factory's creation and its first session, for that session. Thread-safe. */
public final class EarlySignals {
    /** These kill a process although nobody meant it to end. A request to terminate should work during the set-up. */
    private static final Set<String> FATAL = Set.of("USR1", "ALRM", "XCPU");

    private final Set<String> arrived = ConcurrentHashMap.newKeySet();
    private final Map<String, Runnable> subscriptions = new HashMap<>();

    /** Starts to catch those that the policy names. */
    public EarlySignals(CheckpointPolicy policy) {
        for (CheckpointPolicy part : new CheckpointPolicy.AnyOf(List.of(policy)).parts()) {
            if (part instanceof CheckpointPolicy.OnSignal on && FATAL.contains(on.signal())) {
                subscriptions.computeIfAbsent(on.signal(), name -> Signals.listenIfFree(name, () -> arrived.add(name)));
            }
        }
    }

    /** Stops catching, and returns what has come. Later calls return nothing. The session must be listening by now. */
    synchronized Set<String> handOver() {
        subscriptions.values().forEach(Runnable::run);
        subscriptions.clear();
        Set<String> names = Set.copyOf(arrived);
        arrived.clear();
        return names;
    }
}
