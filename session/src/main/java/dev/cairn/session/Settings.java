package dev.cairn.session;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.io.Storage;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.exchange.Threads;
import dev.cairn.session.internal.plan.CompressionRules;
import dev.cairn.session.internal.report.Listeners;
import dev.cairn.session.internal.safeguard.SlipRules;
import dev.cairn.session.internal.timing.EarlySignals;
import dev.cairn.storage.internal.directory.DirectoryStore;
import dev.cairn.storage.internal.directory.Form;
import dev.cairn.storage.internal.io.NetworkStorage;
import dev.cairn.storage.internal.store.Retention;
import dev.cairn.storage.internal.store.Store;
import java.nio.file.Path;
import java.time.Duration;

/** What a builder was told, its directories aside. */
record Settings(
        Retention retention,
        SlipRules slips,
        Duration timeout,
        Form form,
        CompressionRules compression,
        long asyncBudget,
        Threads threads,
        Listeners listeners,
        Mapper mapper,
        CheckpointPolicy policy,
        EarlySignals earlySignals) {
    /** The store of a run, as one rank reaches it. */
    Store store(Path directory, Storage storage, int rank) {
        return new DirectoryStore(storage, directory, form, message -> listeners.warn(rank, message));
    }

    /** The settings that would make ranks write over each other if they differed. */
    String layout() {
        return "an alignment of " + form.alignment() + (form.parts() == null ? "" : ", parts " + form.parts())
                + (form.incremental() ? ", incremental" : "");
    }

    /** The stack of I/O layers for one rank. */
    Storage storage(int rank) {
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
