package dev.cairn.session.internal.report;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.io.IoEvent;
import dev.cairn.api.io.Storage;
import dev.cairn.mpi.internal.Traffic;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Divides one rank's time in a call among the phases. Time that the channel spent waiting is taken out of each. */
public final class Meter {
    private static final int PHASES = Phase.values().length;

    private final Environment environment;
    private final Traffic traffic;
    private final @Nullable Path traceDirectory;
    private final long[] nanos = new long[PHASES];
    private @Nullable Timeline timeline;
    private Phase phase = Phase.PREPARE;
    private long admittedAt;
    private long since;
    private long waitedInPhase;
    private long bytesWritten;
    private long bytesRead;
    private long bytesReused;
    private long ioCalls;
    private long cellBytesSent;
    private long receivedBefore;
    private long sentBefore;

    /** With a directory for traces, it also keeps a timeline of each call. */
    public Meter(Environment environment, Traffic traffic, @Nullable Path traceDirectory) {
        this.environment = environment;
        this.traffic = traffic;
        this.traceDirectory = traceDirectory;
        traffic.onWait(this::waited);
        start();
    }

    /** Begins a call, in {@link Phase#PREPARE}. */
    public void start() {
        Arrays.fill(nanos, 0);
        timeline = traceDirectory == null ? null : new Timeline();
        phase = Phase.PREPARE;
        since = environment.nanoTime();
        waitedInPhase = 0;
        bytesWritten = 0;
        bytesRead = 0;
        bytesReused = 0;
        ioCalls = 0;
        cellBytesSent = 0;
        receivedBefore = traffic.bytesReceived();
        sentBefore = traffic.messagesSent();
    }

    /** Notes that all ranks are in the call: a moment that they share, whatever their clocks say. */
    public void admitted() {
        admittedAt = environment.nanoTime();
    }

    /** Switches to a phase, and returns the one that ends. */
    public Phase enter(Phase next) {
        long now = environment.nanoTime();
        nanos[slot(phase)] += now - since - waitedInPhase;
        if (timeline != null) {
            timeline.add(phase, since, now);
        }
        since = now;
        waitedInPhase = 0;
        Phase ended = phase;
        phase = next;
        return ended;
    }

    private void waited(long start, long duration) {
        nanos[slot(Phase.WAIT)] += duration;
        waitedInPhase += duration;
        if (timeline != null) {
            timeline.add(Phase.WAIT, start, start + duration);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The order is never stored.
    private static int slot(Phase phase) {
        return phase.ordinal();
    }

    public void record(IoEvent event) {
        ioCalls++;
        if (event.operation().equals("write")) {
            bytesWritten += event.length();
        } else {
            bytesRead += event.length();
        }
        if (timeline != null) {
            timeline.add(event);
        }
    }

    public void reused(long bytes) {
        bytesReused += bytes;
    }

    public void sentCells(long bytes) {
        cellBytesSent += bytes;
    }

    /** The call so far, for {@link #conclude} on rank 0. */
    public Encoder reading() {
        enter(phase);
        long[] counters = {
            bytesWritten,
            bytesRead,
            ioCalls,
            cellBytesSent,
            traffic.bytesReceived() - receivedBefore,
            traffic.messagesSent() - sentBefore,
            bytesReused
        };
        Encoder reading = new Encoder()
                .number(since - admittedAt)
                .bytes(new Encoder().numbers(counters).numbers(nanos).view());
        return timeline == null ? reading.number(0).bytes(new byte[0]) : timeline.encode(reading);
    }

    /**
     * On rank 0: takes the readings of all ranks, saves their trace if there is to be one, and returns their figures for
     * {@link Report#of}. A trace that cannot be saved is only a warning.
     */
    public ByteBuffer conclude(String name, List<ByteBuffer> readings, Storage storage, Consumer<String> warnings) {
        List<Decoder> timelines = new ArrayList<>();
        long[] lastWaits = new long[readings.size()];
        long end = environment.nanoTime() - admittedAt;
        for (int rank = 0; rank < lastWaits.length; rank++) {
            timelines.add(new Decoder(readings.get(rank)));
            lastWaits[rank] = -timelines.get(rank).number();
            end = Math.max(end, -lastWaits[rank]);
        }
        ByteBuffer starts = ByteBuffer.allocate(lastWaits.length * Integer.BYTES);
        Encoder figures = new Encoder();
        for (int rank = 0; rank < lastWaits.length; rank++) {
            // A rank takes its reading as it votes, and then waits for as long as the slowest takes.
            lastWaits[rank] += end;
            starts.putInt(figures.size());
            figures.number(lastWaits[rank]).bytes(timelines.get(rank).view());
        }
        if (traceDirectory != null) {
            try {
                TraceFile.save(storage, traceDirectory, name, timelines, lastWaits);
            } catch (RuntimeException | Error e) {
                warnings.accept("The trace " + name + " was not saved: " + e.getMessage());
            }
        }
        return new Encoder().bytes(starts.flip()).bytes(figures.view()).view();
    }
}
