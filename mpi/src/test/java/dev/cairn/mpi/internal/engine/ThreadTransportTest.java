package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.RankFailureException;
import dev.cairn.mpi.internal.Transport;
import dev.cairn.mpi.internal.Transport.BulkSend;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An idle call without a limit shows each wake-up: if one is lost, the test meets its deadline. */
@Timeout(60)
class ThreadTransportTest {
    private final List<Transport> ranks = ThreadTransport.create(2);
    private final Transport first = ranks.get(0);
    private final Transport second = ranks.get(1);

    @Test
    void aLetterWakesEveryIdleThreadEvenOneThatIsLate() {
        CompletableFuture<Void> early = CompletableFuture.runAsync(() -> second.idle(Long.MAX_VALUE));
        first.post(1, new byte[] {7});
        early.join();
        second.idle(Long.MAX_VALUE);

        assertThat(second.collect().bytes()).containsExactly(7);
    }

    @Test
    void aShipmentWakesItsReceiverAndThenItsSender() {
        CompletableFuture<Transport.Arrival> arrival = CompletableFuture.supplyAsync(() -> {
            second.idle(Long.MAX_VALUE);
            return second.receiveBulk(1, ByteBuffer.allocateDirect(8));
        });
        BulkSend transfer = first.sendBulk(1, 1, ByteBuffer.allocateDirect(5));
        first.idle(Long.MAX_VALUE);

        assertThat(transfer.isDone()).isTrue();
        assertThat(arrival.join()).isEqualTo(new Transport.Arrival(0, 5));
    }

    @Test
    void aBufferThatIsTooSmallIsRefused() {
        first.sendBulk(1, 1, ByteBuffer.allocateDirect(9));

        assertThatThrownBy(() -> second.receiveBulk(1, ByteBuffer.allocateDirect(8)))
                .isInstanceOf(RankFailureException.class)
                .hasMessageContaining("9 bytes to a buffer of 8");
    }
}
