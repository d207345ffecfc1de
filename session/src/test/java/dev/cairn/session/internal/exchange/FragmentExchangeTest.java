package dev.cairn.session.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.mpi.internal.BulkChannel;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Endpoint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rank that awaits fragment 5, of 16 bytes, from itself. */
class FragmentExchangeTest implements FragmentExchange.Receiver {
    private final List<Integer> unpacked = new ArrayList<>();
    private final CallContext peers = CallContext.of(
            Channel.open(Endpoint.solo(), Duration.ofSeconds(30), warning -> {}),
            new SlabPool(),
            Threads.byDefault(List.of()),
            null,
            progress -> {});
    private final FragmentExchange exchange =
            new FragmentExchange(peers, new PendingFragments.Sizes(1, 1000, 1000), this);

    @Override
    public int awaitedBytes(int from, int fragment) {
        return fragment == 5 && unpacked.isEmpty() ? 16 : FragmentExchange.NOT_AWAITED;
    }

    @Override
    public void unpack(int from, int fragment, Slab slab, int offset) {
        unpacked.add(fragment);
    }

    @ParameterizedTest
    @CsvSource({
        "6, 16, 1, 0, 'fragment 6 from RANK, which it does not await'",
        "5, 16, 2, 1, 'fragment 5 from RANK, which it does not await'",
        "5, 24, 1, 0, 'with 24 bytes, not 16'"
    })
    void aFragmentThatIsNotAwaitedIsRefused(int fragment, int bytes, int times, int used, String finding) {
        for (int i = 0; i < times; i++) {
            exchange.send(0, exchange.tag(), List.of(new FragmentExchange.Item(fragment, bytes, (slab, offset) -> {})));
        }

        assertThatThrownBy(exchange::poll)
                .isInstanceOf(RankFailureException.class)
                .hasMessageContaining(finding.replace("RANK", RankNames.here(0)));
        assertThat(unpacked).hasSize(used);
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "1, 8", "1, 24", "0, 8", "2, 32", "1, 40"})
    void aParcelThatIsNotWhatItListsIsRefused(int count, int bodyBytes) {
        Slab slab = peers.pool().take(100);
        slab.slice(BulkChannel.HEADER_BYTES, 16).putInt(0, count).putInt(8, 5).putInt(12, 16);
        peers.channel().bulk().sendBulk(0, exchange.tag(), slab, BulkChannel.HEADER_BYTES + bodyBytes, () -> {});

        assertThatThrownBy(exchange::poll).hasMessageContaining("not the fragments that they list");
        assertThat(unpacked).hasSize(bodyBytes < 32 ? 0 : 1);
    }
}
