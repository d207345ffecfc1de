package dev.cairn.api.io;

import java.util.function.Consumer;

/** A layer that reports every operation below it, on the thread that made it. It can go anywhere in the stack. */
public final class LoggingLayer implements StorageLayer {
    private final Consumer<IoEvent> log;

    /** Takes the consumer of the events, which ranks that are threads call at the same time. It must not throw. */
    public LoggingLayer(Consumer<IoEvent> log) {
        this.log = log;
    }

    @Override
    public Storage wrap(Storage below, int rank) {
        return new LoggedStorage(below, rank, log);
    }
}
