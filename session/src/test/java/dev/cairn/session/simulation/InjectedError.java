package dev.cairn.session.simulation;

/** What a callback or an I/O layer throws in place of an {@link OutOfMemoryError}. */
final class InjectedError extends Error {
    InjectedError(String where) {
        super("An injected error in " + where);
    }
}
