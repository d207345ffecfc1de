package dev.cairn.spring;

import dev.cairn.api.TransactionException;
import dev.cairn.session.Cairn;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Gives a run to one thread at a time, in order of arrival, and never waits without limit. */
final class RunLock extends ReentrantLock {
    private final transient Thread opener = Thread.currentThread();
    private final String run;
    private final Duration timeout;

    RunLock(String run, Duration timeout) {
        super(true);
        this.run = run;
        this.timeout = timeout;
    }

    void acquire() {
        // The job's next commit holds its run while it waits for that thread, to which the job's run is not even bound.
        if (Cairn.onCommitThread() && Thread.currentThread() != opener) {
            throw new TransactionException(
                    run
                            + " cannot be used on the thread of an asynchronous commit; let the listener hand that to another thread");
        }
        // An interrupted job must still be able to end its transaction, or to commit a last one.
        boolean interrupted = Thread.interrupted();
        try {
            if (!tryLock(interrupted ? 0 : TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
                Thread owner = getOwner();
                throw new TransactionException(
                        run + " is in use by " + (owner == null ? "another thread" : "the thread " + owner.getName())
                                + ". Give concurrent jobs a run each with CairnRuns.open, or raise cairn.lock-timeout from "
                                + timeout);
            }
        } catch (InterruptedException e) {
            interrupted = true;
            throw new TransactionException(run + " is in use, and this thread was interrupted while it waited", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
