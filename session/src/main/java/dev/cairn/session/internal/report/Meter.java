package dev.cairn.session.internal.report;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.Encoder;
import dev.cairn.mpi.internal.Traffic;
import dev.cairn.storage.internal.io.CountingStorage;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Divides one rank's time in a call among the phases. Time that the channel spent waiting is taken out of each. */
public final class Meter {
    private final Traffic traffic;
    private final CountingStorage storage;
    private final Map<Phase, long[]> nanos = new EnumMap<>(Phase.class);
    private long[] atStart = {};
    private Phase phase = Phase.PREPARE;
    private long since;
    private long waitedBefore;
    private long cellBytesSent;

    public Meter(Traffic traffic, CountingStorage storage) {
        this.traffic = traffic;
        this.storage = storage;
        start();
    }

    /** Begins a call, in {@link Phase#PREPARE}. */
    public void start() {
        for (Phase each : Phase.values()) {
            nanos.put(each, new long[1]);
        }
        atStart = counters();
        phase = Phase.PREPARE;
        since = System.nanoTime();
        waitedBefore = traffic.waitNanos();
    }

    /** Switches to a phase, and returns the one that ends. */
    public Phase enter(Phase next) {
        long now = System.nanoTime();
        long waited = traffic.waitNanos() - waitedBefore;
        total(Phase.WAIT)[0] += waited;
        total(phase)[0] += now - since - waited;
        since = now;
        waitedBefore += waited;
        Phase ended = phase;
        phase = next;
        return ended;
    }

    public void sentCells(long bytes) {
        cellBytesSent += bytes;
    }

    /** The call so far, for {@link RankFigures#decode}. */
    public Encoder encode(Encoder out) {
        enter(phase);
        long[] counters = counters();
        Arrays.setAll(counters, i -> counters[i] - atStart[i]);
        return out.numbers(counters)
                .numbers(nanos.values().stream().mapToLong(total -> total[0]).toArray());
    }

    private long[] total(Phase of) {
        return Objects.requireNonNull(nanos.get(of));
    }

    private long[] counters() {
        return new long[] {
            storage.bytesWritten(),
            storage.bytesRead(),
            storage.calls(),
            cellBytesSent,
            traffic.bytesReceived(),
            traffic.messagesSent()
        };
    }
}
