package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Compression;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Rows;
import dev.cairn.api.io.IoEvent;
import dev.cairn.api.io.LoggingLayer;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compressed checkpoints: every kind of region, what other readers see, and where the bytes go. */
class CompressionTest extends OnThreads {
    private static final long[] SHAPE = {67, 41, 53};
    private static final int NODES = 30_011;

    @Checkpointed("all")
    static final class Everything {
        @Decomposition
        final Block block;

        @Decomposition
        final IndexMap nodes;

        @Decomposition
        final Block patch;

        @FieldArray(on = "block")
        final double[] smooth;

        @FieldArray(on = "block")
        final long[] noise;

        @FieldArray(on = "block", compression = "none")
        final int[] plain;

        @FieldArray(on = "block", compression = "deflate:9")
        final boolean[] flags;

        @FieldArray(on = "nodes", components = 3)
        final float[] velocity;

        @FieldArray(on = "patch", sparse = true)
        final short[] level;

        /** The share of one of so many ranks. */
        Everything(int rank, int ranks) {
            block = Block.split(SHAPE, ranks, rank).withGhosts(1);
            nodes = IndexMap.of(
                    NODES,
                    LongStream.range(0, NODES)
                            .filter(i -> i % ranks == rank)
                            .map(i -> i * 7919 % NODES)
                            .toArray());
            patch = Block.of(
                    new long[] {4000, 300}, new long[] {1000 + 60 / ranks * rank, 5}, new long[] {60 / ranks, 70});
            smooth = new double[block.arrayLength()];
            noise = new long[block.arrayLength()];
            plain = new int[block.arrayLength()];
            flags = new boolean[block.arrayLength()];
            velocity = new float[3 * nodes.count()];
            level = new short[patch.arrayLength()];
        }

        Everything filled() {
            Boxes.forEachCell(block, (local, global) -> {
                smooth[local] = global / 4.0;
                noise[local] = new SplittableRandom(global).nextLong();
                plain[local] = (int) global;
                flags[local] = global % 3 == 0;
            });
            for (int i = 0; i < velocity.length; i++) {
                velocity[i] = 3 * nodes.index(i / 3) + i % 3;
            }
            Boxes.forEachCell(patch, (local, global) -> level[local] = (short) (global % 1000 + 1));
            return this;
        }
    }

    @Checkpointed("particles")
    static final class Particles {
        @Decomposition
        Rows rows = Rows.of(0);

        @FieldArray
        int[] ids = {};
    }

    /** Three ranks hold the state, and the first and the last of five hold nothing. */
    private void commitEverything() {
        on(5, (session, rank) -> {
            session.begin();
            if (rank > 0 && rank < 4) {
                Particles particles = new Particles();
                particles.ids = IntStream.range(5000 * (rank - 1), 5000 * rank).toArray();
                particles.rows = Rows.of(5000);
                session.write("all/ids", Rows.of(1), new int[] {rank});
                session.persist(particles);
                Everything state = new Everything(rank - 1, 3).filled();
                session.persist(state);
                session.writeLazily("lazy/smooth", state.block, double[].class, () -> state.smooth);
            }
            session.commit();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"deflate", "zstd:3"})
    void everyKindOfRegionComesBackOnOtherRanks(String codec) {
        cairn = builder().compression(Compression.of(codec)).build();
        commitEverything();
        cairn = builder().build();
        on(2, (session, rank) -> {
            Everything state = new Everything(rank, 2);
            Particles particles = new Particles();
            load(session, state, particles);
            Everything expected = new Everything(rank, 2).filled();
            assertThat(Arrays.deepEquals(arraysOf(state), arraysOf(expected))).isTrue();
            assertThat(particles.ids)
                    .isEqualTo(IntStream.range(7500 * rank, 7500 * (rank + 1)).toArray());
        });
        try (CheckpointReader reader = Cairn.open(newest())) {
            reader.verify();
            assertThat(Stream.of("all/smooth", "all/plain", "all/flags", "all/level")
                            .map(reader::compression))
                    .containsExactly(
                            Compression.of(codec), Compression.NONE, Compression.deflate(9), Compression.of(codec));
            Block unwritten = Block.of(new long[] {4000, 300}, new long[] {1000, 4}, new long[] {1, 2});
            assertThatThrownBy(() -> reader.read("all/level", unwritten, new short[2]))
                    .hasMessageContaining("never written");
        }
    }

    private static Object[] arraysOf(Everything state) {
        return new Object[] {state.smooth, state.noise, state.plain, state.flags, state.velocity, state.level};
    }

    private static final String CHECK = """
            import sys, h5py, numpy
            f = h5py.File(sys.argv[1])
            cells = numpy.arange(67 * 41 * 53).reshape(67, 41, 53)
            assert (f["all/smooth"][...] == cells / 4).all() and (f["lazy/smooth"][...] == cells / 4).all()
            assert (f["all/plain"][...] == cells).all() and (f["all/flags"][...] == (cells % 3 == 0)).all()
            assert len(numpy.unique(f["all/noise"][...])) == cells.size
            assert (f["all/velocity"][...].ravel() == numpy.arange(3 * 30011)).all()
            level = numpy.zeros((4000, 300))
            level[1000:1060, 5:75] = (numpy.arange(4000 * 300).reshape(4000, 300) % 1000 + 1)[1000:1060, 5:75]
            assert (f["all/level"][...] == level).all()
            assert (f["particles/ids"][...] == numpy.arange(15000)).all()
            smooth = f["all/smooth"]
            assert smooth.id.get_storage_size() < smooth.nbytes / 5
            filters = smooth.id.get_create_plist()
            print([filters.get_filter(i)[0:3:2] for i in range(2)], f["all/plain"].compression, f[".cairn"].attrs["format_version"])
            """;

    @Test
    void h5pyReadsDeflateAsItIs() {
        cairn = builder().compression(Compression.deflate(4)).build();
        commitEverything();
        assertThat(Judges.h5py(CHECK, newest())).isEqualToIgnoringNewLines("[(2, (8,)), (1, (4,))] None 2");
        assertThat(Judges.h5dump("-p", "-d", "/particles/ids", "-s", "14999", "-c", "1", newest()))
                .contains("DEFLATE { LEVEL 4 }", "(14999): 14999");
    }

    @Test
    void h5pyReadsZstandardWithThePlugIn() {
        cairn = builder().compression(Compression.zstd(3)).build();
        commitEverything();
        assertThat(Judges.conda("import hdf5plugin\n" + CHECK, newest()))
                .isEqualToIgnoringNewLines("[(2, (8,)), (32015, (3,))] None 2");
    }

    @Test
    void theNearestPathDecidesAndSmallArraysStayPlain() {
        cairn = builder()
                .compression("all", Compression.zstd(2))
                .compression("/all/flags", Compression.NONE)
                .compression("lazy/smoo", Compression.zstd(2))
                .build();
        commitEverything();
        try (CheckpointReader reader = Cairn.open(newest())) {
            assertThat(Stream.of("all/plain", "all/flags", "lazy/smooth", "all/ids")
                            .map(reader::compression))
                    .containsExactly(Compression.zstd(2), Compression.NONE, Compression.NONE, Compression.NONE);
        }
    }

    /** Half of each number is noise, so each rank has several extents; the uneven cut makes cells travel. */
    @ParameterizedTest
    @CsvSource({"4096, 1", "1048576, 3"})
    void eachByteIsWrittenOnceEachBlockByOneRankAndNothingIsLeftEmpty(int alignment, int threads) throws IOException {
        int total = 6_000_000;
        List<IoEvent> writes = new CopyOnWriteArrayList<>();
        cairn = builder()
                .compression(Compression.zstd(1))
                .compressionThreads(threads)
                .alignment(alignment)
                .layer(new LoggingLayer(event -> writes.addAll(
                        event.operation().equals("write") && event.offset() > 0 ? List.of(event) : List.of())))
                .build();
        long[] cells = new Random(1).longs(total, 0, 1L << 36).toArray();
        int[] cuts = {0, 1_000_003, 3_700_001, total};
        on(3, (session, rank) -> {
            session.begin();
            session.write(
                    "cells",
                    span(total, cuts[rank], cuts[rank + 1]),
                    Arrays.copyOfRange(cells, cuts[rank], cuts[rank + 1]));
            session.commit();
        });

        List<IoEvent> sorted = writes.stream()
                .sorted(Comparator.comparingLong(IoEvent::offset))
                .toList();
        for (int i = 1; i < sorted.size(); i++) {
            long end = sorted.get(i - 1).offset() + sorted.get(i - 1).length();
            assertThat(sorted.get(i).offset() - end).isBetween(0L, alignment - 1L);
            assertThat(sorted.get(i).rank() == sorted.get(i - 1).rank()
                            || sorted.get(i).offset() % alignment == 0)
                    .isTrue();
        }
        assertThat(writes.stream().filter(write -> write.length() > 1 << 20)).hasSizeGreaterThan(3);
        assertThat(writes.stream().mapToLong(IoEvent::length).sum()).isBetween(total * 36L / 8, total * 5L);
        try (CheckpointReader reader = Cairn.open(newest())) {
            long[] read = new long[total];
            reader.read("cells", Rows.of(total), read);
            assertThat(Arrays.mismatch(read, cells)).isEqualTo(-1);
        }
    }

    @Checkpointed("wrong")
    static final class Wrong {
        @FieldArray(compression = "gzip")
        double[] cells = {};
    }

    @Test
    void aWrongNameOrLevelIsRefusedWithTheChoices() {
        assertThatThrownBy(() -> save(new Wrong())).hasMessageContainingAll("cells", "\"gzip\"", "deflate or zstd");
        assertThatThrownBy(() -> Compression.of("deflate:10")).hasMessageContaining("from 1 to 9");
        assertThatThrownBy(() -> Compression.zstd(0)).hasMessageContaining("from 1 to 19");
        assertThat(Compression.of(" ZSTD:7 ")).isEqualTo(Compression.zstd(7)).hasToString("zstd:7");
    }

    @Test
    void aSlowSupplierOnRankZeroHoldsUpNoOtherRanksWrites() {
        CountDownLatch written = new CountDownLatch(1);
        cairn = builder()
                .compression(Compression.zstd(1))
                .layer(new LoggingLayer(event -> {
                    if (event.rank() == 1 && event.operation().equals("write")) {
                        written.countDown();
                    }
                }))
                .build();
        on(2, (session, rank) -> {
            session.begin();
            session.writeLazily("/of/" + rank, Rows.of(1 << 20), long[].class, () -> {
                assertThat(rank == 1 || assertDoesNotThrow(() -> written.await(30, TimeUnit.SECONDS)))
                        .isTrue();
                return new Random(rank).longs(1 << 20).toArray();
            });
            session.commit();
        });
    }
}
