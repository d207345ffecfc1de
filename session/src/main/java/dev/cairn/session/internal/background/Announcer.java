package dev.cairn.session.internal.background;

import dev.cairn.api.CairnException;
import dev.cairn.session.internal.report.Report;

/** Tells the application how a commit in the background has ended. */
public interface Announcer {
    void committed(int rank, Report report);

    void failedInBackground(int rank, CairnException failure);

    /** Runs the application's code, and warns if it is slow. */
    void watch(int rank, String what, Runnable code);
}
