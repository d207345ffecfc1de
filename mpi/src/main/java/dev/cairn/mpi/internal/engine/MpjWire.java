package dev.cairn.mpi.internal.engine;

import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Interrupts;
import dev.cairn.mpi.internal.Transport;
import dev.cairn.mpi.internal.Transport.Arrival;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Messages on a clone of an MPJ Express communicator. */
final class MpjWire implements Wire {
    private static final int FIRST_TAG = 1 << 30;
    private static final int TAGS = Transport.MAX_TAG + 1;
    private static final long IDLE_SECONDS = 1;
    private static final AtomicInteger LAST_TAG_RANGE = new AtomicInteger();

    private interface Call<T extends @Nullable Object> {
        T make() throws Throwable;
    }

    private final MpjApi api;

    /**
     * Keeps interrupts away from MPJ Express. On the devices with sockets, an interrupt in the middle of a call closes
     * a socket or skips a lock, so there the calls are made by a thread that the application does not know.
     */
    private final Executor caller;

    private final Object comm;
    private final Object byteType;
    private final Object queueLock;
    private final @Nullable Thread socketReader;
    private final int anySource;
    private final Traits traits;
    private final int firstTag;

    /** One array serves all direct buffers: MPJ Express copies from it as a send starts, and to it in a test. */
    private byte[] staging = new byte[0];

    /** A failed call may leave a lock taken, so that the next one would wait for ever. */
    private @Nullable Throwable broken;

    MpjWire(MpjApi api, Object original) {
        this.api = api;
        socketReader = api.socketReader();
        caller = api.usesSockets() ? ownThread() : call -> Interrupts.deferDuring(call);
        comm = call(() -> api.duplicate.invoke(original));
        byteType = api.constant("BYTE");
        anySource = (Integer) api.constant("ANY_SOURCE");
        queueLock = api.queueLock();
        int rank = (Integer) MpjApi.call(api.rank, comm);
        int size = (Integer) MpjApi.call(api.size, comm);
        traits = new Traits(rank, size, Progress.AUTOMATIC, false);
        firstTag = call(this::agreeOnTags);
    }

    private static Executor ownThread() {
        return new ThreadPoolExecutor(0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
            Thread thread = new Thread(work, "cairn-mpj");
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Where ranks have made different numbers of communicators, a clone can share its context with another. */
    private int agreeOnTags() {
        int[] next = {LAST_TAG_RANGE.incrementAndGet()};
        int[] agreed = new int[1];
        MpjApi.call(api.allreduce, comm, next, 0, agreed, 0, 1, api.constant("INT"), api.constant("MAX"));
        LAST_TAG_RANGE.accumulateAndGet(agreed[0], Math::max);
        return FIRST_TAG + agreed[0] % (FIRST_TAG / TAGS) * TAGS;
    }

    @Override
    public Traits traits() {
        return traits;
    }

    @Override
    public Request send(int to, int tag, ByteBuffer bytes, boolean synchronous) {
        ByteBuffer heap = onHeap(bytes);
        if (bytes.isDirect()) {
            heap.duplicate().put(bytes.duplicate());
        }
        Object request = start(synchronous ? api.issend : api.isend, heap, to, tag);
        return () -> test(request);
    }

    @Override
    public @Nullable Arrival probe(int tag) {
        // Read first: whatever came before the reader ended is still delivered.
        boolean cutOff = socketReader != null && !socketReader.isAlive();
        Optional<Arrival> next = call(() -> {
            synchronized (queueLock) {
                Object status = (Object) api.iprobe.invokeExact(comm, anySource, firstTag + tag);
                return status == null ? Optional.empty() : Optional.of(arrivalOf(status));
            }
        });
        if (next.isEmpty() && cutOff) {
            throw new RankFailureException("The process of another rank has ended, and MPJ Express has dropped all"
                    + " connections. See that rank's output, and restart the job.");
        }
        return next.orElse(null);
    }

    private Arrival arrivalOf(Object status) throws Throwable {
        return new Arrival((int) api.statusSource.invokeExact(status), (int) api.statusCount.invokeExact(status));
    }

    @Override
    public Request receive(int from, int tag, ByteBuffer room) {
        ByteBuffer heap = onHeap(room);
        Object request = start(api.irecv, heap, from, tag);
        return () -> {
            boolean done = test(request);
            if (done && room.isDirect()) {
                room.duplicate().put(heap);
            }
            return done;
        };
    }

    @Override
    public Request drain() {
        // No later communicator has these tags.
        return () -> true;
    }

    @Override
    public void free() {
        // A clone holds nothing in MPJ Express.
        staging = new byte[0];
    }

    private ByteBuffer onHeap(ByteBuffer bytes) {
        if (!bytes.isDirect()) {
            return bytes;
        }
        if (staging.length < bytes.remaining()) {
            staging = new byte[Math.max(bytes.remaining(), Math.min(2 * staging.length, Transport.MAX_BULK_BYTES))];
        }
        return ByteBuffer.wrap(staging, 0, bytes.remaining());
    }

    @SuppressWarnings("ByteBufferBackingArray") // The offset is added.
    private Object start(MethodHandle method, ByteBuffer heap, int peer, int tag) {
        int offset = heap.arrayOffset() + heap.position();
        return call(() -> (Object) method.invokeExact(
                comm, (Object) heap.array(), offset, heap.remaining(), byteType, peer, firstTag + tag));
    }

    private boolean test(Object request) {
        return call(() -> {
            synchronized (queueLock) {
                return (Object) api.test.invokeExact(request) != null;
            }
        });
    }

    private <T extends @Nullable Object> T call(Call<T> call) {
        if (broken != null) {
            throw MpjApi.failure(broken);
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        caller.execute(() -> {
            try {
                result.complete(call.make());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
        try {
            return result.join();
        } catch (CompletionException e) {
            broken = Objects.requireNonNullElse(e.getCause(), e);
            throw MpjApi.failure(broken);
        }
    }
}
