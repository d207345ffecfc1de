package dev.cairn.mpi.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Communicator;
import dev.cairn.mpi.internal.engine.ThreadTransport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class HostsTest {
    @Test
    void aSilentRankIsNamedWithItsHostUnderItsNumberInTheGroup() throws Exception {
        List<CompletableFuture<Communicator>> reversed = new ArrayList<>();
        for (Transport transport : ThreadTransport.create(5)) {
            reversed.add(CompletableFuture.supplyAsync(
                    () -> {
                        Endpoint endpoint = new Endpoint(transport);
                        endpoint.exchangeHosts("n" + transport.rank() / 2);
                        return endpoint.world().split(0, -transport.rank());
                    },
                    task -> new Thread(task).start()));
        }
        Communicator ranks = reversed.get(3).get(30, TimeUnit.SECONDS);

        assertThat(Channel.open(ranks, Duration.ofSeconds(1), warning -> {}).name(4))
                .isEqualTo("rank 4 (on n0)");
        assertThatThrownBy(() -> ranks.withTimeout(Duration.ofMillis(100)).receiveLongs(0, 0))
                .hasMessageContaining("rank 0 (on n2) did not answer");
    }
}
