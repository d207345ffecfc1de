package dev.cairn.api;

import java.time.Duration;

/** What one rank did in a commit or a load. All calls are local. */
public interface RankReport {
    /** The rank. */
    int rank();

    /** The bytes that it wrote to files. */
    long bytesWritten();

    /** The bytes that an incremental commit did not write, because an earlier part has them. */
    default long bytesReused() {
        return 0;
    }

    /** The bytes that it read from files. */
    long bytesRead();

    /** Its file and directory operations. */
    long ioCalls();

    /** The bytes of cell data that it sent to other ranks. */
    long cellBytesSent();

    /** The bytes that it received from other ranks: cell data, descriptions and agreement. */
    long bytesReceived();

    /** The messages that it sent. */
    long messagesSent();

    /** Its time in a phase. */
    Duration time(Phase phase);
}
