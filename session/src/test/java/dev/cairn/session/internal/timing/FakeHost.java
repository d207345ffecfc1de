package dev.cairn.session.internal.timing;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** A machine whose time passes, and whose signals arrive, when a test says so. */
final class FakeHost implements Host {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    final Map<String, String> variables = new HashMap<>();
    final Map<String, Runnable> listeners = new HashMap<>();
    /** The pauses that a thread in the background has begun. Each lasts until it gets a permit. */
    final BlockingQueue<Double> pauses = new LinkedBlockingQueue<>();

    final Semaphore pauseEnds = new Semaphore(0);
    Squeue squeue = new Squeue("/no/such/squeue", Map.of());
    private volatile double seconds;

    synchronized void pass(double more) {
        seconds += more;
    }

    void signal(String name) {
        listeners.get(name).run();
    }

    @Override
    public double seconds() {
        return seconds;
    }

    @Override
    public Instant now() {
        return START.plusMillis(Math.round(1000 * seconds));
    }

    @Override
    public String variable(String name) {
        return variables.get(name);
    }

    @Override
    public Squeue squeue() {
        return squeue;
    }

    @Override
    public void sleep(double time) throws InterruptedException {
        pauses.add(time);
        pauseEnds.acquire();
    }

    @Override
    public Runnable listen(String signal, Runnable listener) {
        listeners.put(signal, listener);
        return () -> listeners.remove(signal);
    }
}
