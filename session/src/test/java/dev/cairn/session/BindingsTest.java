package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** bind(), bindTable(), bindValue() and read(). */
class BindingsTest extends Strictly {
    record Body(long id) {}

    private static final class Locals {
        final Block block;
        final double[] u;
        final List<Body> bodies = new ArrayList<>();
        final List<Body> moons = new ArrayList<>();
        Random random = new Random(1);
        long step;

        Locals(Session session, int ranks, int rank) {
            block = Block.split(new long[] {6}, ranks, rank);
            u = new double[block.arrayLength()];
            session.bind("grid/u", block, u);
            session.bindTable("bodies", Body.class, bodies);
            session.bindTable("moons", Body.class, moons);
            session.bindValue("step", long.class, () -> step, value -> step = value);
            session.bindValue("/grid/random", Random.class, () -> random, value -> random = value);
        }
    }

    @BeforeEach
    void saveLocals() {
        on(2, (session, rank) -> {
            Locals locals = new Locals(session, 2, rank);
            Arrays.setAll(locals.u, i -> 3 * rank + i);
            LongStream.rangeClosed(0, 4L * rank).mapToObj(Body::new).forEach(locals.bodies::add);
            locals.step = 12;
            locals.random.nextInt();
            commit(session);
        });
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 5", "3, 2, 2"})
    void boundStateResumes(int ranks, int first, int last) {
        assertThat(h5py("print(f['grid/u'][:], f.attrs['step'], f['bodies/id'][:])"))
                .isEqualTo("[0. 1. 2. 3. 4. 5.] 12 [0 0 1 2 3 4]");
        List<Integer> counts = each(ranks, (session, rank) -> {
            Locals locals = new Locals(session, ranks, rank);
            Random held = locals.random;
            session.load();
            assertThat(locals.u[0]).isEqualTo(locals.block.offset()[0]);
            assertThat(locals.step).isEqualTo(12);
            assertThat(locals.random).isSameAs(held);
            assertThat(held.nextInt()).isEqualTo(new Random(1).ints(2).toArray()[1]);
            commit(session);
            return locals.bodies.size();
        });
        assertThat(counts).startsWith(first).endsWith(last);
        assertThat(warnings).isEmpty();
    }

    @Test
    void whatWasNeverBoundAgainFailsTheCommit() {
        assertThat(failure(1, (session, rank) -> {
                    session.bindTable("bodies", Body.class, new ArrayList<>());
                    session.load();
                    session.read("grid/u", span(6, 0, 5), new double[5]);
                    commit(session);
                }))
                .hasMessageContainingAll("/step", "/moons", "/grid/random", "In 1 of 6 cells, the array /grid/u")
                .hasMessageNotContaining("/bodies");
    }

    @Test
    void aBindingReplacesAnotherAndCanBeRemoved() {
        on(1, (session, rank) -> {
            Locals locals = new Locals(session, 1, 0);
            session.load();
            session.bind("grid/u", locals.block, new double[] {9, 9, 9, 9, 9, 9});
            session.remove(locals.moons);
            commit(session);
        });
        assertThat(stored("grid/u")).containsOnly(9);
        assertThat(h5py("print('moons' in f, 'bodies' in f)")).isEqualTo("False True");
    }

    @Test
    void mistakesAreNamed() {
        assertThat(failure(1, (session, rank) -> session.bind("u", span(6, 0, 6), new double[5])))
                .hasMessageContaining("/u has a length of 5");
        assertThat(failure(1, (session, rank) -> session.bindValue("v", Thread.class, () -> null, thread -> {})))
                .hasMessageContainingAll("bindValue()", "(/v)", "converter()");
        assertThat(failure(1, (session, rank) -> {
                    session.bindValue("stpe", Long.class, () -> 0L, value -> {});
                    session.load();
                }))
                .hasMessageContaining("(/stpe) is not in the checkpoint");
        assertThat(failure(1, (session, rank) -> {
                    session.bindTable("bodies", Body.class, List.of());
                    session.load();
                }))
                .hasMessageContaining("bind one that can be changed");
        assertThat(failure(1, (session, rank) -> {
                    session.bind("grid/u", Rows.of(4), new double[9]);
                    session.load();
                }))
                .hasMessageContaining("has 4 rows, but 6");
        assertThat(failure(1, (session, rank) -> {
                    new Locals(session, 1, 0);
                    session.load();
                    session.begin();
                    session.tag("step", "x");
                    session.commit();
                }))
                .hasMessageContaining("would be one attribute");
    }

    @Test
    void readGivesAnyRegionForARestartOnAFinerGrid() {
        on(3, (session, rank) -> {
            Locals locals = new Locals(session, 3, rank);
            session.remove(locals.u);
            session.load();
            double[] coarse = new double[rank == 1 ? 0 : 4];
            session.read("grid/u", span(6, rank, rank + coarse.length), coarse);
            assertThat(coarse)
                    .isEqualTo(IntStream.range(rank, rank + coarse.length)
                            .asDoubleStream()
                            .toArray());
            session.bind("grid/u", Block.split(new long[] {12}, 3, rank), new double[] {rank, rank, rank, rank});
            commit(session);
            double[] fine = new double[2];
            session.read("/grid/u", Rows.of(2, 7, 12), fine);
            assertThat(fine).containsExactly(1, 2);
            commit(session);
        });
    }

    @Test
    void readBeginsARestartAndFailsOnAllRanks(@TempDir Path empty) {
        on(1, (session, rank) -> {
            session.read("bodies/id", Rows.of(1), new long[1]);
            assertThat(session.restoredFrom()).isPresent();
        });
        assertThat(failure(
                        2, (session, rank) -> session.read(rank == 0 ? "grid/u" : "grid/v", Rows.of(1), new double[1])))
                .hasMessageContaining("has no array /grid/v");
        cairn = builder().directory(empty).build();
        assertThat(failure(2, (session, rank) -> session.read("grid/u", Rows.of(1), new double[1])))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("no checkpoint");
    }

    @Test
    void aConsumerThatDropsTheValueIsASlip() {
        assertThat(failure(1, (session, rank) -> {
                    session.bindValue("step", long.class, () -> 0L, value -> {});
                    session.load();
                }))
                .hasMessageContaining("(/step) does not have the loaded value");
    }

    @Test
    void wholeArraysAndSwappedOnesResume(@TempDir Path empty) {
        cairn = builder().directory(empty).build();
        for (int start = 0; start < 3; start++) {
            int earlier = start;
            on(2, (session, rank) -> {
                double[][] pair = {new double[1], new double[1]};
                int[][] table = new int[2][3];
                Body[] bodies = {new Body(0)};
                session.bind("u", span(2, rank, rank + 1), () -> pair[0]);
                session.bind("table", table);
                session.bind("bodies", bodies);
                session.load();
                assertThat(List.of((int) pair[0][0], table[1][2]++, (int) bodies[0].id()))
                        .containsOnly(earlier);
                bodies[0] = new Body(earlier + 1);
                pair[1][0] = pair[0][0] + 1;
                Collections.reverse(Arrays.asList(pair));
                commit(session);
            });
        }
        assertThat(failure(1, (session, rank) -> {
                    session.bind("table", new int[2][2]);
                    session.load();
                }))
                .hasMessageContaining("has the shape [2, 3]");
    }
}
