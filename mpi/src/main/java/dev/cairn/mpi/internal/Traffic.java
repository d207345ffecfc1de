package dev.cairn.mpi.internal;

/** A channel's running totals. */
public final class Traffic {
    private long messagesSent;
    private long bytesReceived;
    private long waitNanos;

    void sent() {
        messagesSent++;
    }

    void received(long bytes) {
        bytesReceived += bytes;
    }

    void waited(long nanos) {
        waitNanos += nanos;
    }

    public long messagesSent() {
        return messagesSent;
    }

    public long bytesReceived() {
        return bytesReceived;
    }

    public long waitNanos() {
        return waitNanos;
    }
}
