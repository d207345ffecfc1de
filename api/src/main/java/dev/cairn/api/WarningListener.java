package dev.cairn.api;

/** Hears the warnings that Cairn logs. Order is as for {@link CommitListener}; what a listener throws is logged. */
@FunctionalInterface
public interface WarningListener {
    /** Runs on the rank that noticed the matter. */
    void warned(int rank, String message);
}
