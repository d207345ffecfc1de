package dev.cairn.mpi.internal.engine;

import dev.cairn.api.RankFailureException;
import dev.cairn.mpi.internal.Transport;
import dev.cairn.mpi.internal.Transport.Arrival;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Messages on a clone of an MPJ Express communicator. */
final class MpjWire implements Wire {
    private static final int FIRST_TAG = 1 << 30;
    private static final int TAGS = Transport.MAX_TAG + 1;
    private static final AtomicInteger LAST_TAG_RANGE = new AtomicInteger();

    private final MpjApi api;
    private final Object comm;
    private final Object byteType;
    private final Object queueLock;
    private final @Nullable Thread socketReader;
    private final int anySource;
    private final int rank;
    private final int size;
    private final int firstTag;

    /** One array serves all direct buffers: MPJ Express copies from it as a send starts, and to it in a test. */
    private byte[] staging = new byte[0];

    /** A failed call may leave a lock taken, so that the next one would wait for ever. */
    private @Nullable Throwable broken;

    MpjWire(MpjApi api, Object original) {
        this.api = api;
        comm = MpjApi.call(api.duplicate, original);
        byteType = api.constant("BYTE");
        anySource = (Integer) api.constant("ANY_SOURCE");
        queueLock = api.queueLock();
        socketReader = api.socketReader();
        rank = (Integer) MpjApi.call(api.rank, comm);
        size = (Integer) MpjApi.call(api.size, comm);
        firstTag = agreeOnTags(api, comm);
    }

    /** Where ranks have made different numbers of communicators, a clone can share its context with another. */
    private static int agreeOnTags(MpjApi api, Object comm) {
        int[] next = {LAST_TAG_RANGE.incrementAndGet()};
        int[] agreed = new int[1];
        MpjApi.call(api.allreduce, comm, next, 0, agreed, 0, 1, api.constant("INT"), api.constant("MAX"));
        LAST_TAG_RANGE.accumulateAndGet(agreed[0], Math::max);
        return FIRST_TAG + agreed[0] % (FIRST_TAG / TAGS) * TAGS;
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Progress progress() {
        return Progress.AUTOMATIC;
    }

    @Override
    public boolean spansProcess() {
        return false;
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
        checkUsable();
        // Read first: whatever came before the reader ended is still delivered.
        boolean cutOff = socketReader != null && !socketReader.isAlive();
        try {
            Object status;
            synchronized (queueLock) {
                status = (Object) api.iprobe.invokeExact(comm, anySource, firstTag + tag);
            }
            if (status != null) {
                return new Arrival(
                        (int) api.statusSource.invokeExact(status), (int) api.statusCount.invokeExact(status));
            }
        } catch (Throwable e) {
            throw breakDown(e);
        }
        if (cutOff) {
            throw new RankFailureException("The process of another rank has ended, and MPJ Express has dropped all"
                    + " connections. See that rank's output, and restart the job.");
        }
        return null;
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
    private Object start(MethodHandle call, ByteBuffer heap, int peer, int tag) {
        checkUsable();
        // A socket closes if an interrupted thread writes to it.
        boolean interrupted = Thread.interrupted();
        try {
            int offset = heap.arrayOffset() + heap.position();
            return (Object) call.invokeExact(
                    comm, (Object) heap.array(), offset, heap.remaining(), byteType, peer, firstTag + tag);
        } catch (Throwable e) {
            throw breakDown(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean test(Object request) {
        checkUsable();
        try {
            synchronized (queueLock) {
                return (Object) api.test.invokeExact(request) != null;
            }
        } catch (Throwable e) {
            throw breakDown(e);
        }
    }

    private void checkUsable() {
        if (broken != null) {
            throw MpjApi.failure(broken);
        }
    }

    private RankFailureException breakDown(Throwable cause) {
        broken = cause;
        return MpjApi.failure(cause);
    }
}
