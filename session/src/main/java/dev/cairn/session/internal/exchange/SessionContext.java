package dev.cairn.session.internal.exchange;

import dev.cairn.api.internal.Names;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.store.RunHistory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * What the commits and loads of one rank's session share.
 *
 * @param run lists and publishes on rank 0 alone
 */
public record SessionContext(CallContext context, Storage storage, RunHistory run, Consumer<String> warnings) {
    /** The same directory, for work on another channel. */
    public SessionContext with(CallContext other) {
        return new SessionContext(other, storage, run, warnings);
    }

    public Path directory() {
        return run.store().location();
    }

    /** On rank 0: turns the meter readings of all ranks into the figures of a report, and perhaps a trace. */
    public ByteBuffer conclude(String call, long sequence, List<ByteBuffer> readings) {
        return context.meter().conclude(call + "-" + Names.padded(sequence), readings, storage, warnings);
    }
}
