package dev.cairn.mpi.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Communicator;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.mpi.Ranks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class CollectivesTest {
    private static Collectives over(Communicator world) {
        return new Collectives(Channel.open(world, Duration.ofSeconds(30), warning -> {}));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8, 13})
    void gatherAndSumsKeepRankOrder(int size) {
        Ranks.threads(size, world -> {
            Collectives collectives = over(world);
            long rank = world.rank();
            assertThat(collectives.allGather(new Encoder().number(7 * rank)).stream()
                            .map(Decoder::integer))
                    .containsExactlyElementsOf(
                            IntStream.range(0, size).mapToObj(each -> 7 * each).toList());
            RankGroup.Sums sums =
                    collectives.sums(rank == size / 2 ? Map.of("all", rank, "one", 5L) : Map.of("all", rank));
            assertThat(sums.below().getOrDefault("all", 0L)).isEqualTo(rank * (rank - 1) / 2);
            assertThat(sums.below().getOrDefault("one", 0L)).isEqualTo(rank > size / 2 ? 5 : 0);
            assertThat(sums.total()).isEqualTo(Map.of("all", size * (size - 1L) / 2, "one", 5L));
            assertThat(collectives.any(rank == size - 1)).isTrue();
            assertThat(collectives.any(false)).isFalse();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8, 13})
    void mailReachesItsRankInTheOrderOfTheSenders(int size) {
        Ranks.threads(size, world -> {
            Outbox outbox = new Outbox();
            IntStream.range(0, size)
                    .filter(to -> (to + world.rank()) % 3 != 1)
                    .forEach(to -> outbox.to(to).text(world.rank() + " to " + to));
            List<String> received = new ArrayList<>();
            over(world).route(outbox, (in, from) -> received.add(from + ": " + in.text()));
            assertThat(received)
                    .containsExactlyElementsOf(IntStream.range(0, size)
                            .filter(from -> (from + world.rank()) % 3 != 1)
                            .mapToObj(from -> from + ": " + from + " to " + world.rank())
                            .toList());
        });
    }

    @Test
    void aSplitOrdersByKeyAndHasMessagesOfItsOwn() {
        Ranks.threads(5, world -> {
            Communicator half = world.split(world.rank() % 2, -world.rank());
            world.send(world.rank(), 0, new double[] {-1});
            half.send((half.rank() + 1) % half.size(), 0, new double[] {world.rank()});
            double[] members = half.allGather(world.rank());
            assertThat(members).containsExactly(world.rank() % 2 == 0 ? new double[] {4, 2, 0} : new double[] {3, 1});
            int before = (half.rank() + half.size() - 1) % half.size();
            assertThat(half.receiveDoubles(before, 0)).containsExactly(members[before]);
            assertThat(world.receiveDoubles(world.rank(), 0)).containsExactly(-1);
        });
    }

    @Test
    void aLetterOfAnEarlierEpochIsNeverTakenForALaterOne() {
        Ranks.threads(2, world -> {
            Channel channel = Channel.open(world, Duration.ofSeconds(30), warning -> {});
            for (String text : List.of("stale", "fresh")) {
                channel.advance("a test");
                channel.send(1 - world.rank(), 0, new Encoder().text(text));
            }
            assertThat(channel.receive(1 - world.rank(), 0).decoder().text()).isEqualTo("fresh");
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 8, 13})
    void eachRankGetsItsOwnPart(int size) {
        Ranks.threads(
                size,
                world -> assertThat(over(world)
                                .scatter(() -> IntStream.range(0, size)
                                        .mapToObj(rank -> new Encoder().number(7L * rank))
                                        .toList())
                                .number())
                        .isEqualTo(7L * world.rank()));
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "63, 7"})
    void theLastRankSendsFewMessagesHoweverManyItWritesTo(int partners, int most) {
        Ranks.threads(64, world -> {
            Channel channel = Channel.open(world, Duration.ofSeconds(30), warning -> {});
            Outbox outbox = new Outbox();
            IntStream.rangeClosed(1, partners)
                    .forEach(step -> outbox.to((world.rank() + step) % 64).number(step));
            List<Integer> senders = new ArrayList<>();

            new Collectives(channel).route(outbox, (in, from) -> senders.add((from + in.integer()) % 64));

            assertThat(senders).hasSize(partners).containsOnly(world.rank());
            assertThat(world.rank() == 63 ? channel.traffic().messagesSent() : 0)
                    .isLessThanOrEqualTo(most + 1);
        });
    }
}
