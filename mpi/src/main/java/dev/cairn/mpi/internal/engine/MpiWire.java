package dev.cairn.mpi.internal.engine;

import static dev.cairn.mpi.internal.engine.MpiCalls.check;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.cairn.api.Progress;
import dev.cairn.api.RankFailureException;
import dev.cairn.mpi.internal.Transport.Arrival;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages on a duplicate of a native communicator. Direct buffers go to MPI as they are; polls allocate nothing. */
final class MpiWire implements Wire {
    // Offsets of MPI's output arguments in the scratch memory.
    private static final int HANDLE = 0;
    private static final int FLAG = 8;
    private static final int COUNT = 12;
    private static final int STATUS = 16;

    private final ByteBuffer scratch = ByteBuffer.allocateDirect(128).order(ByteOrder.nativeOrder());
    private final long base = address(scratch);
    private final BitSet addressees = new BitSet();
    private final MpiAbi abi;
    private final @Nullable Thread onlyCaller;
    private final long comm;
    private final Traits traits;

    MpiWire(MpiAbi abi, long original, boolean threadMultiple) {
        this.abi = abi;
        this.onlyCaller = threadMultiple ? null : Thread.currentThread();
        check(MpiCalls.commDup(original, base + HANDLE), "MPI_Comm_dup");
        comm = handle();
        check(MpiCalls.commSetErrhandler(comm, abi.errorsReturn()), "MPI_Comm_set_errhandler");
        int rank = MpiCalls.query(answer -> MpiCalls.commRank(comm, answer), "MPI_Comm_rank");
        int size = MpiCalls.query(answer -> MpiCalls.commSize(comm, answer), "MPI_Comm_size");
        traits = new Traits(rank, size, threadMultiple ? Progress.ANY_THREAD : Progress.ONE_THREAD, true);
    }

    @Override
    public Traits traits() {
        return traits;
    }

    @Override
    public Request send(int to, int tag, ByteBuffer bytes, boolean synchronous) {
        checkThread();
        addressees.set(to);
        long memory = nativeMemory(bytes);
        int count = bytes.remaining();
        if (!bytes.isDirect()) {
            view(memory, count).put(bytes.duplicate());
        }
        if (synchronous) {
            check(MpiCalls.issend(memory, count, abi.byteType(), to, tag, comm, base + HANDLE), "MPI_Issend");
        } else {
            check(MpiCalls.isend(memory, count, abi.byteType(), to, tag, comm, base + HANDLE), "MPI_Isend");
        }
        return inFlight(bytes, memory, false);
    }

    @Override
    public @Nullable Arrival probe(int tag) {
        checkThread();
        check(MpiCalls.iprobe(abi.anySource(), tag, comm, base + FLAG, base + STATUS), "MPI_Iprobe");
        if (scratch.getInt(FLAG) == 0) {
            return null;
        }
        check(MpiCalls.getCount(base + STATUS, abi.byteType(), base + COUNT), "MPI_Get_count");
        return new Arrival(scratch.getInt(STATUS + abi.statusSourceOffset()), scratch.getInt(COUNT));
    }

    @Override
    public Request receive(int from, int tag, ByteBuffer room) {
        long memory = nativeMemory(room);
        check(MpiCalls.irecv(memory, room.remaining(), abi.byteType(), from, tag, comm, base + HANDLE), "MPI_Irecv");
        return inFlight(room, memory, true);
    }

    @Override
    public Request drain() {
        return new Drain();
    }

    @Override
    public void free() {
        checkThread();
        putHandle(comm);
        check(MpiCalls.commFree(base + HANDLE), "MPI_Comm_free");
    }

    private void checkThread() {
        if (onlyCaller != null && !onlyCaller.equals(Thread.currentThread())) {
            throw new RankFailureException("MPI runs without MPI_THREAD_MULTIPLE, so only the thread \""
                    + onlyCaller.getName() + "\" may use these ranks. Ask for that level in MPI_Init_thread.");
        }
    }

    private long handle() {
        return abi.intHandles() ? scratch.getInt(HANDLE) : scratch.getLong(HANDLE);
    }

    private void putHandle(long handle) {
        if (abi.intHandles()) {
            scratch.putInt(HANDLE, (int) handle);
        } else {
            scratch.putLong(HANDLE, handle);
        }
    }

    /** A direct buffer's own memory, or a stand-in for a heap buffer, which the request frees. */
    private static long nativeMemory(ByteBuffer bytes) {
        if (bytes.isDirect()) {
            return address(bytes) + bytes.position();
        }
        long memory = Native.malloc(Math.max(1, bytes.remaining()));
        if (memory == 0) {
            throw new RankFailureException("No native memory is left for a message. Give the job more memory.");
        }
        return memory;
    }

    private static long address(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
    }

    private static ByteBuffer view(long memory, int length) {
        return new Pointer(memory).getByteBuffer(0, length);
    }

    /**
     * MPICH aborts on a control message that nobody has received, or hands it to the next communicator. Control messages keep their
     * order, so once a last, synchronous one is taken all are. A barrier before it keeps that control message from ranks that
     * still read theirs, and one after it tells when all have been taken.
     */
    private final class Drain implements Request {
        private final ByteBuffer nothing = scratch.slice(0, 0);
        private final List<Request> pending = new ArrayList<>();
        private final Iterator<Runnable> steps = List.<Runnable>of(this::barrier, this::sendLastMessages, this::barrier)
                .iterator();

        @Override
        public boolean test() {
            pending.removeIf(Request::test);
            while (pending.isEmpty() && steps.hasNext()) {
                steps.next().run();
            }
            return pending.isEmpty();
        }

        private void barrier() {
            checkThread();
            check(MpiCalls.ibarrier(comm, base + HANDLE), "MPI_Ibarrier");
            pending.add(inFlight(nothing, base, false));
        }

        private void sendLastMessages() {
            for (int to : addressees.stream().toArray()) {
                pending.add(send(to, ControlMessages.TAG, nothing, true));
            }
        }
    }

    /** The request that MPI has just started. */
    private Request inFlight(ByteBuffer bytes, long memory, boolean incoming) {
        long request = handle();
        return new Request() {
            private boolean failed;

            @Override
            public boolean test() {
                checkThread();
                if (failed) {
                    // MPI has freed the request.
                    throw new RankFailureException("An MPI message has failed. Restart the job.");
                }
                putHandle(request);
                int code = MpiCalls.test(base + HANDLE, base + FLAG, base + STATUS);
                failed = code != 0;
                check(code, "MPI_Test");
                boolean done = scratch.getInt(FLAG) != 0;
                if (done && !bytes.isDirect()) {
                    if (incoming) {
                        bytes.duplicate().put(view(memory, bytes.remaining()));
                    }
                    Native.free(memory);
                }
                return done;
            }
        };
    }
}
