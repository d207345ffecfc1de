package dev.cairn.storage.internal.foreign;

/** Where a name in a group leads. */
sealed interface Link {
    record Hard(long address) implements Link {}

    record Soft(String path) implements Link {}

    /** An external or user-defined link. */
    record Outside() implements Link {}
}
