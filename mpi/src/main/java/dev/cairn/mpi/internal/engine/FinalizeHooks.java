package dev.cairn.mpi.internal.engine;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** What must be done when the application finalises its engine, while messages still flow. Thread-safe. */
public class FinalizeHooks {
    private final Deque<Runnable> hooks = new ConcurrentLinkedDeque<>();

    /** The hook may be collective, and must not throw. */
    public void add(Runnable hook) {
        hooks.push(hook);
    }

    public void remove(Runnable hook) {
        hooks.remove(hook);
    }

    /** Newest first. Hooks are added in collective calls, so the ranks that share some agree on their order. */
    void run() {
        for (Runnable hook = hooks.poll(); hook != null; hook = hooks.poll()) {
            hook.run();
        }
    }
}
