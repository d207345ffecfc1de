package dev.cairn.spring;

import dev.cairn.api.Session;
import dev.cairn.api.TransactionException;

/**
 * One job's run, from {@link CairnRuns#open}. Until it is closed, the injected {@link Session} and the transactions of
 * the thread that opened it belong to this run. All calls are local.
 */
public interface CairnRun extends AutoCloseable {
    /** The name of the run and of its directory. */
    String name();

    /** The run's session. Other threads may use it too: each waits for a call or a transaction that is under way. */
    Session session();

    /**
     * Closes the session without a commit, frees the name, and gives the thread back the run that it had before. A
     * second call does nothing. If another thread is in a transaction of the run, the session and the name are kept until that ends.
     *
     * @throws TransactionException on another thread than the one that opened it, or inside a transactional method of this run
     */
    @Override
    void close();
}
