package dev.cairn.mpi.internal;

/** A channel's running totals. */
public final class Traffic {
    private long messagesSent;
    private long bytesReceived;
    private WaitObserver waits = (start, nanos) -> {};

    public interface WaitObserver {
        void waited(long startNanos, long nanos);
    }

    public void onWait(WaitObserver observer) {
        waits = observer;
    }

    void sent() {
        messagesSent++;
    }

    void received(long bytes) {
        bytesReceived += bytes;
    }

    void waited(long startNanos, long nanos) {
        if (nanos > 0) {
            waits.waited(startNanos, nanos);
        }
    }

    public long messagesSent() {
        return messagesSent;
    }

    public long bytesReceived() {
        return bytesReceived;
    }
}
