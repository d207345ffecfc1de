package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.simple.RandomSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratorsTest extends Strictly {
    @Checkpointed("run")
    static class Run {
        @Attribute
        RandomGenerator shared;

        @PerPiece
        final Random own;

        Run(long seed) {
            shared = new Random(3);
            own = new Random(seed);
        }
    }

    private static List<Double> draws(RandomGenerator random) {
        return List.of(random.nextGaussian(), random.nextDouble(), random.nextGaussian(), random.nextGaussian());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aRandomResumesInPlaceWithItsPendingGaussian(int gaussians) {
        List<Run> runs = List.of(new Run(1), new Run(2));
        for (Run run : runs) {
            IntStream.range(0, gaussians).forEach(i -> run.own.nextGaussian());
            IntStream.range(0, gaussians).forEach(i -> run.shared.nextGaussian());
            IntStream.range(0, 1000).forEach(i -> run.own.nextInt());
        }
        save(2, rank -> List.of(runs.get(rank)));
        on(2, (session, rank) -> {
            Run run = new Run(9);
            run.own.nextGaussian();
            List<RandomGenerator> held = List.of(run.own, run.shared);
            load(session, run);
            assertThat(List.of(run.own, run.shared)).isEqualTo(held);
            assertThat(draws(run.own)).isEqualTo(draws(runs.get(rank).own));
            assertThat(draws(run.shared)).isEqualTo(draws(runs.get(rank).shared));
        });
        assertThat(h5py("a = f['run'].attrs['shared']; print(a['type'], a['state'].dtype, a['state'][1])"))
                .endsWith("int64 " + gaussians % 2)
                .contains("java.util.Random");
        assertThat(warnings).isEmpty();
    }

    private List<Long> restart(int ranks, boolean commits) {
        return each(ranks, (session, rank) -> {
            Run run = new Run(0);
            load(session, run);
            long first = run.own.nextLong();
            if (commits) {
                commit(session);
            }
            return first;
        });
    }

    @Test
    void onOtherRanksEachStartsAStreamThatNobodyHasHad() {
        save(2, rank -> List.of(new Run(rank)));
        assertThat(restart(3, false)).isEqualTo(restart(3, false));
        List<Long> firsts = new ArrayList<>(List.of(new Random(0).nextLong(), new Random(1).nextLong()));
        IntStream.of(3, 2, 3, 1, 3).forEach(ranks -> firsts.addAll(restart(ranks, true)));
        assertThat(firsts).doesNotHaveDuplicates();
        assertThat(warnings)
                .allMatch(warning ->
                        warning.contains("Run.own (/run/own) has no stored piece of its own, and starts a new stream"))
                .isNotEmpty();
    }

    @Checkpointed("replica")
    static class Replica {
        @Decomposition
        Block block = span(4, 0, 4);

        @PerPiece
        Random[] randoms = {new Random(5), new Random(6)};
    }

    @Test
    void ofSeveralObjectsWithOneBlockOnlyOneGetsItsStreams() {
        save(new Replica());
        assertThat(each(3, (session, rank) -> {
                            Replica replica = new Replica();
                            load(session, replica);
                            return Stream.of(replica.randoms)
                                    .map(Random::nextLong)
                                    .toList();
                        })
                        .stream()
                        .flatMap(List::stream))
                .doesNotHaveDuplicates()
                .contains(new Random(5).nextLong(), new Random(6).nextLong());
    }

    @Checkpointed("walk")
    static class Walk {
        @PerPiece
        UniformRandomProvider random;
    }

    @ParameterizedTest
    @EnumSource(
            value = RandomSource.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"JDK", "TWO_CMRES_SELECT"})
    void everyGeneratorOfCommonsResumes(RandomSource source) {
        Walk first = new Walk();
        first.random = source.create();
        first.random.nextBoolean();
        save(first);
        Walk inPlace = new Walk();
        UniformRandomProvider held = source.create();
        inPlace.random = held;
        assertThat(restore(inPlace).random).isSameAs(held);
        List<List<?>> streams = Stream.of(first, inPlace, restore(new Walk()))
                .<List<?>>map(walk -> List.of(walk.random.nextBoolean(), walk.random.nextInt(), walk.random.nextLong()))
                .toList();
        assertThat(streams).containsOnly(streams.get(0));
        assertThat(each(2, (session, rank) -> {
                    Walk walk = new Walk();
                    walk.random = source.create(7L);
                    load(session, walk);
                    return walk.random.nextLong();
                }))
                .doesNotHaveDuplicates();
    }

    static final class Lagged extends Random {
        private final long[] past = {1, 2, 3};
        private int at;

        Lagged(String anySeed) {
            super(anySeed.hashCode());
        }

        @Override
        protected int next(int bits) {
            at = (at + 1) % past.length;
            past[at] = past[at] * 31 + super.next(32);
            return (int) (past[at] >>> (64 - bits));
        }
    }

    @Test
    void aProgramsOwnGeneratorResumes() {
        Run first = new Run(1);
        first.shared = new Lagged("a");
        first.shared.nextGaussian();
        save(first);
        Run second = new Run(1);
        assertThat(failedLoad(second)).hasMessageContainingAll("Run.shared", "so the load replaces it");
        second.shared = new Lagged("b");
        assertThat(draws(restore(second).shared)).isEqualTo(draws(first.shared));
    }

    @Test
    void aStateThatCannotBeReachedIsRefusedWithTheWayOut() {
        for (RandomGenerator closed : List.of(
                new SplittableRandom(),
                java.util.concurrent.ThreadLocalRandom.current(),
                new java.security.SecureRandom())) {
            Run run = new Run(1);
            run.shared = closed;
            assertThat(refusal(run))
                    .hasMessageContainingAll("Run.shared", closed.getClass().getName(), "use java.util.Random");
        }
        Walk walk = new Walk();
        walk.random = RandomSource.JDK.create();
        assertThat(refusal(walk)).hasMessageContainingAll("Walk.random", "use java.util.Random");
    }

    record Walker(Random random) {}

    @Test
    void eachRowMayHaveItsOwn() {
        List<Walker> walkers = List.of(new Walker(new Random(1)), new Walker(new Random(2)));
        walkers.get(1).random().nextGaussian();
        List<Walker> loaded = new ArrayList<>();
        on(1, (session, rank) -> {
            session.bindTable("walkers", Walker.class, walkers);
            commit(session);
            session.bindTable("walkers", Walker.class, loaded);
            session.reload();
        });
        assertThat(loaded.stream().map(walker -> draws(walker.random())))
                .isEqualTo(
                        walkers.stream().map(walker -> draws(walker.random())).toList());
    }
}
