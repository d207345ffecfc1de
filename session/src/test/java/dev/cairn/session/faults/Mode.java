package dev.cairn.session.faults;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Compression;
import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The ways to commit, which must all stand the same faults. */
enum Mode {
    PLAIN(false, Compression.NONE),
    ASYNC(true, Compression.NONE),
    DEFLATE(false, Compression.deflate(1)),
    ASYNC_ZSTD(true, Compression.zstd(1));

    private final boolean async;
    private final Compression compression;

    Mode(boolean async, Compression compression) {
        this.async = async;
        this.compression = compression;
    }

    Cairn.Builder on(Cairn.Builder builder) {
        return builder.compression(compression);
    }

    boolean compresses() {
        return !compression.equals(Compression.NONE);
    }

    /** Commits and waits. {@code meanwhile} runs only beside an asynchronous commit. */
    CommitReport commit(Session session, Runnable meanwhile) {
        if (!async) {
            return session.commit();
        }
        CompletableFuture<CommitReport> report = session.commitAsync();
        meanwhile.run();
        try {
            return report.join();
        } catch (CompletionException e) {
            throw (CairnException) e.getCause();
        }
    }
}
