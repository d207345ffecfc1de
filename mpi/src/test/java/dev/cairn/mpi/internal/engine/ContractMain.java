package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.cairn.api.RankFailureException;
import dev.cairn.mpi.Ranks;
import dev.cairn.mpi.internal.Transport;
import dev.cairn.mpi.internal.engine.TransportContract.Application;
import dev.cairn.testkit.Engine;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** Runs the contract on a bare transport. Takes the engine, the number of ranks and a folder. */
public final class ContractMain {
    private ContractMain() {}

    public static void main(String[] args) {
        String[] own = Ranks.arguments(args);
        Path folder = Path.of(own[2]);
        switch (Engine.valueOf(own[0])) {
            case THREADS -> onThreads(Integer.parseInt(own[1]), folder);
            case MPI -> on(NativeMpi.load().start(), new NativeApplication(NativeMpi.load().abi), folder);
            default -> on(Mpj.start(args), new MpjApplication(new MpjApi(ContractMain.class.getClassLoader())), folder);
        }
    }

    private static void on(StartedEngine engine, Application application, Path folder) {
        // ControlMessages that nobody reads must not upset the closing, or turn up on the next communicator.
        WireTransport earlier = engine.openWorld();
        earlier.post((earlier.rank() + 1) % earlier.size(), new byte[1]);
        earlier.post((earlier.rank() + 1) % earlier.size(), new byte[3 << 20]);
        earlier.close();

        WireTransport transport = engine.openWorld();
        new TransportContract(transport, application, folder).run();
        transport.close();
        assertThatThrownBy(transport::collect).isInstanceOf(RankFailureException.class);
        engine.stop();
    }

    private static void onThreads(int ranks, Path folder) {
        List<Transport> others = ThreadTransport.create(ranks);
        for (Transport transport : ThreadTransport.create(ranks)) {
            Application application = new ThreadApplication(others.get(transport.rank()));
            Thread thread = new Thread(new TransportContract(transport, application, folder)::run);
            thread.setUncaughtExceptionHandler((failed, e) -> {
                e.printStackTrace();
                System.exit(1);
            });
            thread.start();
        }
    }

    private record ThreadApplication(Transport own) implements Application {
        @Override
        public BooleanSupplier send(int to, ByteBuffer direct) {
            return own.sendBulk(to, 1, direct)::isDone;
        }

        @Override
        public BooleanSupplier receiveAny(ByteBuffer direct) {
            return () -> own.receiveBulk(1, direct) != null;
        }
    }

    /** Uses the tag of control messages, on MPI_COMM_WORLD. */
    private record NativeApplication(MpiAbi abi) implements Application {
        @Override
        public BooleanSupplier send(int to, ByteBuffer direct) {
            return started(request -> MpiCalls.isend(
                    address(direct), 4, abi.byteType(), to, ControlMessages.TAG, abi.commWorld(), request));
        }

        @Override
        public BooleanSupplier receiveAny(ByteBuffer direct) {
            return started(request -> MpiCalls.irecv(
                    address(direct),
                    4,
                    abi.byteType(),
                    abi.anySource(),
                    ControlMessages.TAG,
                    abi.commWorld(),
                    request));
        }

        private static BooleanSupplier started(LongConsumer start) {
            Memory memory = new Memory(128);
            long request = Pointer.nativeValue(memory);
            start.accept(request);
            return () -> {
                assertThat(MpiCalls.test(request, request + 8, request + 16)).isZero();
                return memory.getInt(8) != 0;
            };
        }

        private static long address(ByteBuffer direct) {
            return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
        }
    }

    private record MpjApplication(MpjApi api) implements Application {
        @Override
        public BooleanSupplier send(int to, ByteBuffer direct) {
            Object request = MpjApi.call(
                    api.isend,
                    api.constant("COMM_WORLD"),
                    new int[] {direct.getInt(0)},
                    0,
                    1,
                    api.constant("INT"),
                    to,
                    0);
            return () -> MpjApi.call(api.test, request) != null;
        }

        @Override
        public BooleanSupplier receiveAny(ByteBuffer direct) {
            int[] value = new int[1];
            Object request = MpjApi.call(
                    api.irecv,
                    api.constant("COMM_WORLD"),
                    value,
                    0,
                    1,
                    api.constant("INT"),
                    api.constant("ANY_SOURCE"),
                    api.constant("ANY_TAG"));
            return () -> {
                boolean done = MpjApi.call(api.test, request) != null;
                direct.putInt(0, value[0]);
                return done;
            };
        }
    }
}
