package dev.cairn.storage.internal.format;

/** The size of the blocks of the file, each of which has one writer. */
public record Alignment(long bytes) {
    public long up(long address) {
        return Math.addExact(address, bytes - 1) / bytes * bytes;
    }
}
