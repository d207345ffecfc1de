package dev.cairn.storage.internal.store;

/** The bytes of all files of a checkpoint, and how many of those are parts. */
public record StoredSize(long bytes, int parts) {
    public static final StoredSize NONE = new StoredSize(0, 0);
}
