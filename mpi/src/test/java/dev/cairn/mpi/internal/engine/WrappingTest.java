package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.NativeLibrary;
import dev.cairn.mpi.BorrowedRanks;
import dev.cairn.mpi.Ranks;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Applications that start the engine themselves, and lend Cairn the even or the odd ranks, in reverse order. */
class WrappingTest {
    public static final class NativeApplication {
        public static void main(String[] args) {
            MpiAbi abi = NativeMpi.load().abi;
            NativeLibrary mpi = NativeMpi.load().library;
            boolean multiple = Boolean.parseBoolean(args[0]);
            assertThatThrownBy(() -> Ranks.wrapFortranHandle(0)).hasMessageContaining("not initialised");
            MpiCalls.initThread(0, 0, multiple ? abi.threadMultiple() : 0, new int[1]);
            int[] rank = new int[1];
            MpiCalls.commRank(abi.commWorld(), rank);
            long[] half = new long[1];
            mpi.getFunction("MPI_Comm_split").invokeInt(new Object[] {abi.commWorld(), rank[0] % 2, -rank[0], half});
            String toFortran = abi.commWorld() == 0x101 ? "MPI_Comm_toint" : "MPI_Comm_c2f";
            int fortran = abi.intHandles()
                    ? (int) half[0]
                    : mpi.getFunction(toFortran).invokeInt(new Object[] {half[0]});

            assertThatThrownBy(() -> Ranks.wrapCHandle(abi.commNull())).hasMessageContaining("MPI_COMM_NULL");
            use(() -> Ranks.wrapCHandle(half[0]), rank[0]);
            use(() -> Ranks.wrapFortranHandle(fortran), rank[0]);
            Ranks.mpi(world -> {
                CompletableFuture<Void> elsewhere = CompletableFuture.runAsync(world::barrier);
                if (multiple) {
                    elsewhere.join();
                } else {
                    assertThatThrownBy(elsewhere::join).hasMessageContaining("MPI_THREAD_MULTIPLE");
                }
            });

            assertThat(mpi.getFunction("MPI_Barrier").invokeInt(new Object[] {half[0]}))
                    .isZero();
            assertThat(mpi.getFunction("MPI_Finalize").invokeInt(new Object[0])).isZero();
            assertThatThrownBy(() -> Ranks.mpi(world -> {})).hasMessageContaining("cannot start it again");
        }
    }

    public static final class MpjApplication {
        public static void main(String[] args) throws ReflectiveOperationException {
            MpjApi api = new MpjApi(MpjApplication.class.getClassLoader());
            MpjApi.call(api.init, (Object) args);
            Object all = api.constant("COMM_WORLD");
            int rank = (Integer) MpjApi.call(api.rank, all);
            Object half =
                    all.getClass().getMethod("Split", int.class, int.class).invoke(all, rank % 2, 10 - rank);

            use(() -> Ranks.wrapMpj(half), rank);
            Ranks.mpj(args, world -> assertThat(world.allGather(rank)).containsExactly(0, 1, 2));
            sharedContext(all, half, rank);

            half.getClass().getMethod("Barrier").invoke(half);
            MpjApi.call(api.finish);
        }

        /** After the odd rank has made one communicator more, MPJ gives the even ones' next two the same context. */
        private static void sharedContext(Object all, Object half, int rank) {
            if (rank == 1) {
                Ranks.wrapMpj(half).close();
            }
            BorrowedRanks outer = Ranks.wrapMpj(all);
            if (rank != 1) {
                BorrowedRanks inner = Ranks.wrapMpj(half);
                outer.world().send(2 - rank, 0, new long[] {7});
                inner.run(world -> assertThat(world.allGather(rank)).containsExactly(2, 0));
                assertThat(outer.world().receiveLongs(2 - rank, 0)).containsExactly(7);
            }
            outer.close();
        }
    }

    private static void use(Supplier<BorrowedRanks> wrap, int rank) {
        BorrowedRanks failing = wrap.get();
        IllegalStateException failure = new IllegalStateException("blown up");
        assertThatThrownBy(() -> failing.run(world -> {
                    throw failure;
                }))
                .isSameAs(failure)
                .hasNoSuppressedExceptions();

        BorrowedRanks ranks = wrap.get();
        String seen = Arrays.toString(ranks.world().allGather(rank));
        ranks.close();
        ranks.close();
        assertThatThrownBy(() -> ranks.run(world -> {})).hasMessageContaining("closed");
        System.out.print("rank " + rank + " is " + ranks.world().rank() + " of " + seen + "\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNativeSubCommunicator(boolean threadMultiple) {
        assertHalves(Job.of(Engine.MPI, 3, NativeApplication.class)
                .jvmOptions("-D" + MpiLibrary.PROPERTY + "=" + System.getProperty(MpiLibrary.PROPERTY, ""))
                .arguments(threadMultiple));
    }

    @ParameterizedTest
    @EnumSource(names = {"MPJ_MULTICORE", "MPJ_PROCESSES"})
    void anMpjSubCommunicator(Engine engine) {
        assertHalves(Job.of(engine, 3, MpjApplication.class));
    }

    @Test
    void somethingElseIsRefused() {
        assertThatThrownBy(() -> Ranks.wrapMpj("world")).hasMessageContainingAll("mpi.Intracomm", "java.lang.String");
        assertThatThrownBy(() -> Ranks.mpj(new String[0], world -> {})).hasMessageContaining("class path");
    }

    private static void assertHalves(Job job) {
        assertThat(job.run().successfulOutput())
                .contains("rank 0 is 1 of [2.0, 0.0]", "rank 1 is 0 of [1.0]", "rank 2 is 0 of [2.0, 0.0]");
    }
}
