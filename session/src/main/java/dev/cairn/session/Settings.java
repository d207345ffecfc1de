package dev.cairn.session;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.io.Storage;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.exchange.Threads;
import dev.cairn.session.internal.plan.CompressionRules;
import dev.cairn.session.internal.report.Listeners;
import dev.cairn.session.internal.safeguard.SlipRules;
import dev.cairn.session.internal.timing.EarlySignals;
import dev.cairn.storage.internal.bucket.BucketStorage;
import dev.cairn.storage.internal.bucket.BucketStore;
import dev.cairn.storage.internal.bucket.Buckets;
import dev.cairn.storage.internal.bucket.Requests;
import dev.cairn.storage.internal.directory.DirectoryStore;
import dev.cairn.storage.internal.directory.Form;
import dev.cairn.storage.internal.io.NetworkStorage;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.Retention;
import dev.cairn.storage.internal.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;

/** What a builder was told, its directories aside. */
record Settings(
        Retention retention,
        SlipRules slips,
        Duration timeout,
        Form form,
        Buckets buckets,
        CompressionRules compression,
        long asyncBudget,
        Threads threads,
        Listeners listeners,
        Mapper mapper,
        CheckpointPolicy policy,
        EarlySignals earlySignals) {
    /** The store of a run, as one rank reaches it. */
    Store store(Path directory, Storage storage, int rank, Environment environment) {
        Consumer<String> warnings = message -> listeners.warn(rank, message);
        return directory instanceof ObjectPath run
                ? new BucketStore(
                        storage,
                        requests(rank, environment, timeout),
                        run,
                        slips.allowed().containsKey(Slip.OVERWRITING_SERVER),
                        warnings)
                : new DirectoryStore(storage, directory, form, warnings);
    }

    private Requests requests(int rank, Environment environment, Duration limit) {
        return new Requests(buckets, environment, limit, message -> listeners.warn(rank, message));
    }

    boolean isIncremental() {
        return form.incremental();
    }

    /** The settings that would make ranks write over each other if they differed. */
    String layout() {
        return "an alignment of " + form.alignment() + (form.parts() == null ? "" : ", parts " + form.parts())
                + (form.incremental() ? ", incremental" : "");
    }

    /** One rank's files, through its stack of I/O layers, and its objects, which it tries for about so long. */
    Storage storage(int rank, Environment environment, Duration limit) {
        return new BucketStorage(files(rank), !threads.layers().isEmpty(), () -> requests(rank, environment, limit));
    }

    private Storage files(int rank) {
        return NetworkStorage.of(
                threads.layers(),
                rank,
                directory -> listeners.warnOnce(
                        rank,
                        "sync",
                        "The file system of " + directory
                                + " cannot sync a directory. Commits go on, but if its server loses power just after one, the newest checkpoint"
                                + " may be gone although retention has deleted an older one. Keep at least two checkpoints"));
    }
}
