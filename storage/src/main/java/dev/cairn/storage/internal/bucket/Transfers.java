package dev.cairn.storage.internal.bucket;

import dev.cairn.api.CairnException;
import dev.cairn.storage.internal.store.CheckpointWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** The requests that one rank has in flight, each on a thread of its own. Only the thread of the call uses this. */
final class Transfers {
    private static final long POLL_NANOS = 2_000_000;
    private static final int FEWEST = 2;
    private static final int MOST = 8;

    private record Transfer(CompletableFuture<String> tag, long bytes, Consumer<String> afterwards) {}

    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final Requests requests;
    private final CheckpointWriter.Context context;
    private final long mostBytes;
    private final List<Transfer> inFlight = new ArrayList<>();

    Transfers(Requests requests, CheckpointWriter.Context context, long mostBytes) {
        this.requests = requests.until(released);
        this.context = context;
        this.mostBytes = mostBytes;
    }

    /** Waits for room, and starts work that holds so many bytes. {@code afterwards} takes its result, on this thread. */
    void start(long bytes, Function<Requests, String> work, Consumer<String> afterwards) {
        await(() -> inFlight.size() < FEWEST
                || (inFlight.size() < MOST
                        && inFlight.stream().mapToLong(Transfer::bytes).sum() + bytes <= mostBytes));
        CompletableFuture<String> tag = CompletableFuture.supplyAsync(
                () -> work.apply(requests), task -> requests.environment.start("cairn-upload", true, task));
        inFlight.add(new Transfer(tag, bytes, afterwards));
    }

    void awaitAll() {
        await(inFlight::isEmpty);
    }

    private void await(BooleanSupplier condition) {
        for (reap(); !condition.getAsBoolean(); reap()) {
            requests.environment.await(inFlight.get(0).tag, POLL_NANOS);
            context.ranks().tick();
        }
    }

    private void reap() {
        for (Transfer done :
                inFlight.stream().filter(transfer -> transfer.tag.isDone()).toList()) {
            inFlight.remove(done);
            try {
                done.afterwards.accept(done.tag.join());
            } catch (CompletionException e) {
                throw e.getCause() instanceof CairnException own ? own : e;
            }
        }
    }

    /** Ends all retries, and waits for the requests that are under way, so that no part arrives after its upload is aborted. */
    void release() {
        released.complete(true);
        inFlight.forEach(transfer -> requests.environment.await(transfer.tag, Long.MAX_VALUE));
        inFlight.clear();
    }
}
