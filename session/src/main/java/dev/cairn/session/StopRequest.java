package dev.cairn.session;

import dev.cairn.api.Due;

/** Follows the answers of {@code checkpointDue()}, to know whether the run is about to stop with work that is not saved. */
final class StopRequest {
    private boolean made;
    private boolean served;
    private long callsSinceCommit;

    void answered(Due due) {
        made |= due.stop();
        callsSinceCommit++;
    }

    void committing() {
        served = made;
        callsSinceCommit = 0;
    }

    boolean isMade() {
        return made;
    }

    /** A program that commits and only then asks has nothing left to save. */
    boolean isIgnored() {
        return made && !served && callsSinceCommit > 1;
    }
}
