package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.Route;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.CallbackException;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutesTest extends Strictly {
    private static final int CELLS = 60;

    record Particle(long id, int cell, long[] history) {
        static Particle of(long id) {
            return new Particle(
                    id, cellOf(id), LongStream.range(id, id + id % 3).toArray());
        }

        boolean isWhole() {
            return cell == cellOf(id) && Arrays.equals(history, of(id).history);
        }
    }

    private static int cellOf(long id) {
        return (int) (id * 7919 % CELLS);
    }

    @Checkpointed("gas")
    static class Gas {
        @Table
        final List<Particle> particles = new ArrayList<>();

        @Attribute
        int cells;

        transient IntUnaryOperator rankOfSlab = slab -> slab;
        final int ranks;
        int seenByPostLoad;

        Gas(int ranks) {
            this.ranks = ranks;
        }

        static Gas of(int ranks, int rank, long count) {
            Gas gas = new Gas(ranks);
            gas.cells = CELLS;
            LongStream.range(0, count)
                    .filter(id -> id % ranks == rank)
                    .mapToObj(Particle::of)
                    .forEach(gas.particles::add);
            return gas;
        }

        @Route
        private int rankOf(Particle particle) {
            return rankOfSlab.applyAsInt(particle.cell() * ranks / cells);
        }

        @PostLoad
        void count() {
            seenByPostLoad = particles.size();
        }
    }

    @ParameterizedTest
    @CsvSource({"2, 3, 300000", "4, 1, 1000", "1, 5, 3"})
    void rowsReachTheirRanksInTheirStoredOrder(int writers, int readers, long count) {
        save(writers, rank -> List.of(Gas.of(writers, rank, count)));
        on(readers, (session, rank) -> {
            Gas gas = new Gas(readers);
            load(session, gas);
            long[] wanted = IntStream.range(0, writers)
                    .boxed()
                    .flatMapToLong(writer -> LongStream.range(0, count).filter(id -> id % writers == writer))
                    .filter(id -> cellOf(id) * readers / CELLS == rank)
                    .toArray();
            assertThat(Arrays.mismatch(
                            gas.particles.stream().mapToLong(Particle::id).toArray(), wanted))
                    .isEqualTo(-1);
            assertThat(gas.particles).allMatch(Particle::isWhole).hasSize(gas.seenByPostLoad);
            commit(session);
        });
    }

    @Test
    void theSameRanksGetTheirOwnRowsAndNoRouteRuns() {
        save(3, rank -> List.of(Gas.of(3, rank, 9)));
        on(3, (session, rank) -> {
            Gas gas = new Gas(3);
            gas.rankOfSlab = null;
            load(session, gas);
            assertThat(gas.particles).extracting(Particle::id).containsExactly((long) rank, rank + 3L, rank + 6L);
        });
    }

    private Throwable routedWith(IntUnaryOperator route) {
        return failure(3, (session, rank) -> {
            Gas gas = new Gas(3);
            gas.rankOfSlab = rank == 1 ? route : gas.rankOfSlab;
            load(session, gas);
        });
    }

    @Test
    void aRouteThatThrowsOrNamesNoRankFailsOnAllRanks() {
        save(Gas.of(1, 0, 30));
        assertThat(routedWith(slab -> 1 / 0))
                .isInstanceOf(CallbackException.class)
                .hasMessageContainingAll("rank 1", "row 10 of /gas/particles", "Gas.rankOf()", "by zero");
        assertThat(routedWith(slab -> 3))
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("returned the rank 3");
        assertThat(routedWith(slab -> -1)).hasMessageContaining("returned the rank -1");
    }

    @Checkpointed("patch")
    static class Patch {
        @Decomposition
        final Block block;

        @Decomposition
        Rows dust;

        @Table
        Particle[] particles;

        @FieldArray(on = "dust")
        long[] id;

        @FieldArray(on = "dust", components = 2, componentsFirst = true)
        double[][] velocity;

        @FieldArray(on = "dust")
        String[] name;

        Patch(Block block) {
            this.block = block;
        }

        Patch filled() {
            id = LongStream.range(0, 500)
                    .filter(each ->
                            cellOf(each) >= block.offset()[0] && cellOf(each) < block.offset()[0] + block.size()[0])
                    .toArray();
            dust = Rows.of(id.length);
            particles = LongStream.of(id).mapToObj(Particle::of).toArray(Particle[]::new);
            velocity = new double[][] {
                LongStream.of(id).asDoubleStream().toArray(),
                LongStream.of(id).mapToDouble(each -> -each).toArray()
            };
            name = LongStream.of(id).mapToObj(each -> "n" + each).toArray(String[]::new);
            return this;
        }

        @Route
        static long[] of(Particle particle) {
            return new long[] {particle.cell()};
        }

        @Route
        long[] ofDust(int row) {
            return new long[] {cellOf(id[row])};
        }

        void check() {
            long[] wanted = new Patch(block).filled().id;
            assertThat(Stream.of(particles).mapToLong(Particle::id).sorted().toArray())
                    .isEqualTo(wanted);
            assertThat(LongStream.of(id).limit(dust.count()).sorted().toArray()).isEqualTo(wanted);
            for (int row = 0; row < dust.count(); row++) {
                assertThat(List.of(velocity[0][row], velocity[1][row] + 0.0, name[row]))
                        .isEqualTo(List.of((double) id[row], 0.0 - id[row], "n" + id[row]));
            }
        }
    }

    private static List<Patch> patches(int parts, int ranks, int rank) {
        return IntStream.range(0, parts)
                .filter(part -> part % ranks == rank)
                .mapToObj(part -> new Patch(Block.split(new long[] {CELLS}, parts, part)))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"7, 2", "4, 3", "1, 3", "64, 2"})
    void tablesAndArraysReachTheBlocksThatHaveTheirCells(int parts, int ranks) {
        save(2, rank -> patches(4, 2, rank).stream().map(Patch::filled).toList());
        on(ranks, (session, rank) -> {
            List<Patch> patches = patches(parts, ranks, rank);
            load(session, patches.toArray());
            patches.forEach(Patch::check);
            commit(session);
        });
        create(5, Patch.class).forEach(hand -> hand.forEach(Patch::check));
    }

    @Test
    void aCellThatNoBlockHasFailsTheLoad() {
        save(patches(1, 1, 0).get(0).filled());
        assertThat(failedLoad(new Patch(span(CELLS, 0, 30))))
                .hasMessageContainingAll("returned the cell [59]", "in no block of /patch");
    }

    @Checkpointed("herd")
    static class Herd {
        static final ThreadLocal<Herd> OWN = new ThreadLocal<>();

        static class Beast {
            long id = OWN.get().born++;
            transient double force;
        }

        @Attribute
        long born;

        @Table
        final List<Beast> beasts = new ArrayList<>();

        @Decomposition
        Rows rows = Rows.of(3);

        @FieldArray
        int[] marks = {};

        @Route
        int rankOf(Beast beast) {
            return 0;
        }

        @Route
        int rankOf(int row) {
            return 0;
        }
    }

    @Test
    void routingLeavesNoTraceInCountersOrSpareRows() {
        Herd first = new Herd();
        Herd.OWN.set(first);
        first.marks = new int[] {7, 8, 9};
        Stream.generate(Herd.Beast::new).limit(3).forEach(first.beasts::add);
        save(first);
        assertThat(each(2, (session, rank) -> {
                    Herd herd = new Herd();
                    Herd.OWN.set(herd);
                    load(session, herd);
                    return herd.born + " " + herd.beasts.size() + Arrays.toString(herd.marks);
                }))
                .containsExactly("3 3[7, 8, 9]", "3 0[]");
    }
}
