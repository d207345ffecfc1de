package dev.cairn.mpi.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Communicator;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.Slab;
import dev.cairn.mpi.internal.engine.ThreadTransport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One thread plays both ranks, since none of these calls waits. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BulkChannelTest {
    private static final int BYTES = BulkChannel.HEADER_BYTES + 8;

    private final List<Transport> transports = ThreadTransport.create(2);
    private final Communicator first = new Endpoint(transports.get(0)).world();
    private final Communicator second = new Endpoint(transports.get(1)).world();
    private final Channel sender = open(first);
    private final Channel receiver = open(second);

    private static Channel open(Communicator ranks) {
        return Channel.open(ranks, Duration.ofSeconds(30), warning -> {});
    }

    private static Slab sendBulk(Channel from, int tag) {
        Slab slab = Slab.allocateDirect(BYTES);
        from.bulk().sendBulk(1, tag, slab, BYTES, () -> {});
        return slab;
    }

    private void assertRefused(String finding) {
        assertThatThrownBy(receiver.bulk()::receiveBulk)
                .isInstanceOf(RankFailureException.class)
                .hasMessageContainingAll(RankNames.here(1) + " received", "rank 0", finding, "restart");
        assertThat(receiver.isBroken()).isTrue();
    }

    @Test
    void aTagInUseIsNeverGivenAgainHoweverManyChannelsComeAndGo() {
        int held = receiver.bulk().expect(BYTES);
        Channel reused = open(second);
        for (int i = 0; i < 2 * Transport.MAX_TAG; i++) {
            open(second).close();
            assertThat(reused.bulk().expect(BYTES)).isNotEqualTo(held);
        }
        sendBulk(sender, held);

        assertThat(reused.bulk().receiveBulk()).isNull();
        assertThat(receiver.bulk().receiveBulk().length()).isEqualTo(BYTES);
    }

    @Test
    void theTagOfABrokenChannelIsNeverGivenAgain() {
        int tag = receiver.bulk().expect(BYTES);
        receiver.breakOff("lost");
        receiver.close();
        sendBulk(sender, tag);

        BulkChannel later = open(second).bulk();
        assertThat(later.expect(BYTES)).isNotEqualTo(tag);
        assertThat(later.receiveBulk()).isNull();
    }

    @Test
    void runningOutOfTagsIsAnError() {
        BulkTags tags = new BulkTags();
        assertThat(IntStream.range(0, Transport.MAX_TAG).map(i -> tags.take()).distinct())
                .hasSize(Transport.MAX_TAG);
        assertThatThrownBy(tags::take).hasMessageContaining("Close such sessions");
    }

    @Test
    void companionsMatchWhateverIsOpenedBetween() {
        Channel early = sender.openCompanion();
        open(first);
        open(second);
        BulkChannel late = receiver.openCompanion().bulk();
        sendBulk(early, late.expect(BYTES));

        assertThat(late.receiveBulk().from()).isZero();
    }

    @Test
    void aMessageOfAnotherChannelIsRefused() {
        sendBulk(open(first), receiver.bulk().expect(BYTES));
        assertRefused("another session");
    }

    @Test
    void aMessageOfAnEarlierCallIsRefused() {
        receiver.advance("load()");
        sendBulk(sender, receiver.bulk().expect(BYTES));
        assertRefused("another call");
    }

    @ParameterizedTest
    @CsvSource({"8, 1, another sender", "8, 7, another sender", "4, 48, sent as 48"})
    void aHeaderThatDoesNotFitItsMessageIsRefused(int beforeEnd, int value, String finding) {
        sendBulk(sender, receiver.bulk().expect(BYTES))
                .slice(0, BYTES)
                .putInt(BulkChannel.HEADER_BYTES - beforeEnd, value);
        assertRefused(finding);
    }

    @Test
    void aShortMessageCannotPassWithTheHeaderOfTheLastOne() {
        int tag = receiver.bulk().expect(BYTES);
        sendBulk(sender, tag);
        assertThat(receiver.bulk().receiveBulk()).isNotNull();
        transports.get(0).sendBulk(1, tag, ByteBuffer.allocateDirect(0));
        assertRefused("too few");
    }
}
