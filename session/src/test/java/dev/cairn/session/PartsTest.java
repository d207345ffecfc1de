package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Compression;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.Parts;
import dev.cairn.api.Rows;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.LoggingLayer;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.mpi.Ranks;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints in parts, as Cairn and other readers see them. */
class PartsTest extends OnParts {
    @TempDir
    Path elsewhere;

    @ParameterizedTest
    @CsvSource({
        "per-rank, 5, 5, none",
        "per-host, 4, 1, none",
        "2, 5, 2, none",
        "9, 3, 3, none",
        "per-rank, 1, 1, none",
        "per-rank, 3, 3, deflate",
        "2, 4, 2, deflate",
        "1, 3, 1, deflate"
    })
    void everyReaderSeesWholeArrays(String parts, int ranks, int count, String codec) {
        cairn = builder()
                .strict()
                .parts(Parts.of(parts))
                .compression(Compression.of(codec))
                .build();
        Checkpoint checkpoint = commitSteps(ranks, 7).get(0).checkpoint();

        assertThat(entries()).containsExactly("checkpoint-000001.h5", "checkpoint-000001.parts");
        assertThat(partsOf(checkpoint)).hasSize(count);
        assertThat(checkpoint.partCount()).isEqualTo(count);
        assertThat(checkpoint.size())
                .isEqualTo(checkpoint.path().toFile().length()
                        + partsOf(checkpoint).stream()
                                .mapToLong(part -> part.toFile().length())
                                .sum());
        assertThat(cairn.checkpoints()).containsExactly(checkpoint);
        cairn = builder().strict().build();
        assertLoads(3, 7);
        assertHolds(Cairn.open(checkpoint.path()), 7);
        assertHolds(Cairn.openUnchecked(checkpoint.path()), 7);
        assertH5pySees(checkpoint.path(), 7);
        assertThat(Judges.h5py("""
            import glob, sys, h5py, numpy as np
            total = 0
            for name in glob.glob(sys.argv[2] + '/*'):
                part = h5py.File(name)['cube/material']
                assert part.shape == (48, 50, 52) and part.chunks
                total = total + part[...]
            assert np.array_equal(total.ravel(), np.arange(total.size))
            print(len(h5py.File(sys.argv[1])['cube/heat'].virtual_sources()))
            """, checkpoint.path(), folderOf(checkpoint))).isEqualToIgnoringNewLines("" + count);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aMovedDirectoryAndALinkStillShowNamedAxes() throws IOException {
        cairn = builder()
                .directory(directory.resolve("run"))
                .parts(Parts.perRank())
                .build();
        commitSteps(3, 2);
        Path top = Files.move(directory.resolve("run"), elsewhere.resolve("100% moved"))
                .resolve("checkpoint-000001.h5");
        Path link = Files.createSymbolicLink(directory.resolve("latest.h5"), top);

        assertHolds(Cairn.open(link), 2);
        assertHolds(Cairn.openUnchecked(link), 2);
        assertH5pySees(link, 2);
        assertThat(Judges.h5dump("-d", "/cube/material", "-s", "47,49,51", "-c", "1,1,1", top))
                .contains("(47,49,51): 124799");
        Judges.conda("""
            import sys, xarray, numpy as np
            for engine in ('netcdf4', 'h5netcdf'):
                heat = xarray.open_dataset(sys.argv[1], group='cube', engine=engine).heat
                assert heat.dims == ('z', 'y', 'x') and heat.units == 'K'
                assert np.array_equal(heat.values.ravel(), 2e6 + np.arange(heat.size))
            """, top);
    }

    @ParameterizedTest
    @CsvSource({
        "missing, is missing",
        "short, cut short",
        "foreign, another checkpoint",
        "cell, has the checksum",
        "index, has the checksum",
        "folder, is missing"
    })
    void damageToAPartIsNamedAndTheLoadFallsBack(String damage, String cause) throws IOException {
        cairn = builder().parts(Parts.perRank()).build();
        List<CommitReport> reports = commitSteps(3, 1, 2);
        Checkpoint newest = reports.get(1).checkpoint();
        Path part = partsOf(newest).get(damage.equals("folder") ? 0 : 1);
        switch (damage) {
            case "missing" -> Files.delete(part);
            case "short" -> Files.write(part, Arrays.copyOf(Files.readAllBytes(part), 100));
            case "foreign" ->
                Files.copy(partsOf(reports.get(0).checkpoint()).get(1), part, StandardCopyOption.REPLACE_EXISTING);
            case "cell" -> flipABit(part, 1000);
            case "index" -> flipABit(part, Files.size(part) - 2000);
            default -> Files.move(folderOf(newest), elsewhere.resolve("parts"));
        }

        assertLoads(2, 1);
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains(part.toString(), cause, "falls back to checkpoint-000001.h5");
        assertThatThrownBy(() -> assertHolds(Cairn.open(newest.path()), 2))
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContaining(cause);
    }

    @Checkpointed("patch")
    record Patch(
            @Decomposition Block block,
            @FieldArray(sparse = true) float[] values) {}

    @Test
    void otherReadersGetNanForAMissingPartAndZeroForCellsThatNobodyOwned() throws IOException {
        cairn = builder().parts(Parts.perRank()).build();
        long[] shape = {4000, 3000};
        Checkpoint checkpoint = save(2, rank -> {
                    float[] values = new float[100 * 100];
                    Arrays.fill(values, rank + 1);
                    return List.of(new Patch(
                            Block.of(shape, new long[] {1700L * rank + 30, 900L * rank + 70}, new long[] {100, 100}),
                            values));
                })
                .checkpoint();
        String counts = """
            import sys, h5py, numpy as np
            cells = h5py.File(sys.argv[1])['patch/values'][...]
            print((cells == 1).sum(), (cells == 2).sum(), np.isnan(cells[1730:1830, 970:1070]).all(), np.isnan(cells).mean() < 0.05, cells[-1, -1])
            """;

        assertThat(Judges.h5py(counts, checkpoint.path())).isEqualToIgnoringNewLines("10000 10000 False True 0.0");
        assertThat(create(3, Patch.class).stream().mapToInt(List::size).sum()).isEqualTo(2);
        try (CheckpointReader reader = Cairn.openUnchecked(checkpoint.path())) {
            float[] row = new float[3000];
            reader.read("patch/values", Block.of(shape, new long[] {30, 0}, new long[] {1, 3000}), row);
            assertThat(Arrays.copyOfRange(row, 69, 71)).containsExactly(0, 1);
            assertThat(row[2999]).isZero();
        }
        Files.delete(partsOf(checkpoint).get(1));
        assertThat(Judges.h5py(counts, checkpoint.path())).isEqualToIgnoringNewLines("10000 0 True True 0.0");
        assertThatThrownBy(() -> {
                    try (CheckpointReader reader = Cairn.openUnchecked(checkpoint.path())) {
                        reader.verify();
                    }
                })
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContainingAll("part-1.h5", "missing");
    }

    /** Each size takes another way into the file: a shared heap, one of its own, and one that is too large to hold. */
    @ParameterizedTest
    @ValueSource(ints = {3, 30, 110})
    void aViewOfAnySizeIsRightAndIsChecked(int edge) throws IOException {
        long[] shape = {16L * edge, 16L * edge};
        List<List<Block>> hands = Boxes.deal(Boxes.grid(shape, new long[] {16, 16}), 6, new Random(edge));
        cairn = builder().parts(Parts.of(3)).alignment(8).build();
        on(6, (session, rank) -> {
            session.begin();
            for (Block block : hands.get(rank)) {
                long[] cells = new long[block.arrayLength()];
                Boxes.forEachCell(block, (local, global) -> cells[local] = global);
                session.write("100%b", block, cells);
            }
            session.commit();
        });
        Path top = newest();
        Judges.h5py("""
            import sys, h5py, numpy as np
            cells = h5py.File(sys.argv[1])['100%b'][...]
            assert np.array_equal(cells.ravel(), np.arange(cells.size))
            """, top);
        try (CheckpointReader reader = Cairn.open(top)) {
            reader.verify();
        }
        flipABit(top, new String(Files.readAllBytes(top), StandardCharsets.ISO_8859_1).indexOf("part-2.h5"));
        try (CheckpointReader reader = Cairn.open(top)) {
            assertThatThrownBy(reader::verify).isInstanceOf(DamagedCheckpointException.class);
        }
    }

    @Test
    void anAxisBeyondFourBillionCellsIsMapped() {
        cairn = builder().parts(Parts.perRank()).build();
        save(
                2,
                rank -> List.of(new Patch(
                        span(1L << 34, (1L << 33) * rank + 5, (1L << 33) * rank + 7), new float[] {rank + 1, 9})));

        assertThat(Judges.conda("""
            import sys, h5py
            cells = h5py.File(sys.argv[1])['patch/values']
            print(cells[4:7], cells[2 ** 33 + 4:2 ** 33 + 7], cells[-1])
            """, newest())).isEqualToIgnoringNewLines("[0. 1. 9.] [0. 2. 9.] 0.0");
    }

    @Test
    void retentionTakesThePartsAlongAndARunMayChangeItsForm() {
        cairn = builder().keepLast(2).parts(Parts.of(2)).build();
        cairn.pin(commitSteps(3, 1, 2).get(0).checkpoint());
        cairn = builder().keepLast(2).build();
        commitSteps(2, 3);
        assertThat(entries()).contains("checkpoint-000002.parts");
        commitSteps(2, 4);
        cairn = builder().keepLast(2).parts(Parts.perRank()).build();
        commitSteps(4, 5);

        assertThat(entries())
                .containsExactly(
                        "checkpoint-000001.h5",
                        "checkpoint-000001.h5.keep",
                        "checkpoint-000001.parts",
                        "checkpoint-000004.h5",
                        "checkpoint-000005.h5",
                        "checkpoint-000005.parts");
        cairn.unpin(cairn.checkpoints().get(0));
        assertThat(cairn.prune()).hasSize(1);
        assertThat(entries())
                .containsExactly("checkpoint-000004.h5", "checkpoint-000005.h5", "checkpoint-000005.parts");
        assertThat(warnings).isEmpty();
    }

    @Test
    void thePartsOfARenamedOrCopiedTopFileStay() throws IOException {
        cairn = builder().keepLast(3).parts(Parts.perRank()).build();
        List<CommitReport> reports = commitSteps(2, 1, 2, 3);
        Path renamed = Files.move(reports.get(0).checkpoint().path(), elsewhere.resolve("renamed"));
        Path copy = Files.copy(reports.get(1).checkpoint().path(), directory.resolve("best.hdf5.bak"));
        commitSteps(2, 4, 5, 6);

        assertHolds(Cairn.open(Files.move(renamed, directory.resolve("renamed"))), 1);
        assertHolds(Cairn.open(copy), 2);
        assertThat(entries())
                .doesNotContain("checkpoint-000002.h5", "checkpoint-000003.parts")
                .noneMatch(name -> name.startsWith("."));
    }

    @Test
    void aRestartOutlivesTheDeletionOfItsCheckpoint() {
        cairn = builder().parts(Parts.perRank()).build();
        Checkpoint checkpoint = commitSteps(3, 1).get(0).checkpoint();
        on(1, (session, rank) -> {
            session.load();
            for (Path file : partsOf(checkpoint)) {
                Files.delete(file);
            }
            Cube cube = new Cube(Block.split(Cube.SHAPE, 1, 0));
            load(session, cube);
            cube.assertIsAt(1);
        });
    }

    @Test
    void manyPartsWarnOnceAndAreReadWithFewOpenFiles() {
        cairn = builder().parts(Parts.perRank()).build();
        int ranks = 520;
        on(ranks, (session, rank) -> {
            session.bind(
                    "cells",
                    span(512L * ranks, 512L * rank, 512L * rank + 512),
                    DoubleStream.generate(() -> rank).limit(512).toArray());
            commit(session);
            commit(session);
        });
        assertThat(warnings).singleElement().asString().contains("520 parts", "file descriptors", "cairn join");

        AtomicInteger open = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        StorageLayer counter = new LoggingLayer(event -> most.accumulateAndGet(
                open.addAndGet(
                        event.operation().startsWith("open")
                                ? 1
                                : event.operation().equals("close") ? -1 : 0),
                Math::max));
        double[] cells = new double[512 * ranks];
        try (CheckpointReader reader = Cairn.open(newest(), counter)) {
            reader.read("cells", Rows.of(cells.length), cells);
            reader.verify();
        }
        assertThat(cells)
                .isEqualTo(IntStream.range(0, cells.length)
                        .map(cell -> cell / 512)
                        .asDoubleStream()
                        .toArray());
        assertThat(most.get()).isBetween(2, 70);
        assertThat(open).hasValue(0);
    }

    @Test
    void aJoinedCheckpointIsOneFileAndTheSameCheckpoint() throws IOException {
        cairn = builder()
                .parts(Parts.of(3))
                .compression("cube/material", Compression.deflate(1))
                .build();
        Checkpoint checkpoint = commitSteps(5, 1, 2).get(1).checkpoint();
        Path joined = elsewhere.resolve("checkpoint-000002.h5");
        Cairn.join(checkpoint.path(), joined);

        assertThat(elsewhere.toFile().list()).containsExactly("checkpoint-000002.h5");
        assertHolds(Cairn.open(joined), 2);
        assertH5pySees(joined, 2);
        assertThatThrownBy(() -> Cairn.join(checkpoint.path(), joined))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("exists already");
        flipABit(partsOf(checkpoint).get(2), 500);
        assertThatThrownBy(() -> Cairn.join(checkpoint.path(), elsewhere.resolve("damaged.h5")))
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContaining("part-2.h5");
        assertThat(elsewhere.toFile().list()).hasSize(1);
        cairn = builder().directory(elsewhere).build();
        assertThat(cairn.checkpoints())
                .singleElement()
                .usingRecursiveComparison()
                .ignoringFields("address", "size", "partCount")
                .isEqualTo(checkpoint);
        assertThat(create(5, Cube.class).get(3))
                .hasSameSizeAs(Cube.scattered(3, 5))
                .allSatisfy(cube -> cube.assertIsAt(2));
    }

    @Test
    void aTopFileCanBeImportedAndAPartAloneIsRefused() {
        cairn = builder().parts(Parts.perRank()).build();
        Checkpoint checkpoint = commitSteps(3, 4).get(0).checkpoint();
        Path part = partsOf(checkpoint).get(0);
        cairn = builder().directory(elsewhere).build();
        on(2, (session, rank) -> {
            Cube cube = new Cube(Block.split(Cube.SHAPE, 2, rank));
            session.persist(cube);
            assertThatThrownBy(() -> session.importFrom(part)).hasMessageContaining("one part of a checkpoint");
            session.importFrom(checkpoint.path());
            cube.assertIsAt(4);
        });
        assertThatThrownBy(() -> Cairn.open(part)).hasMessageContaining("one part of a checkpoint");
    }

    @Test
    void aCheckpointWithoutCellsHasNoPart() {
        cairn = builder().parts(Parts.perHost()).build();
        on(3, (session, rank) -> {
            session.bind("nothing", Rows.of(0), new double[0]);
            commit(session);
        });
        assertThat(cairn.checkpoints().get(0).partCount()).isZero();
        assertThat(partsOf(cairn.checkpoints().get(0))).isEmpty();
        assertThat(stored("nothing")).isEmpty();
    }

    @Test
    void ranksThatDisagreeOnThePartsAreRefused() {
        assertThatThrownBy(() -> Ranks.threads(
                        2,
                        world -> builder()
                                .parts(Parts.of(1 + world.rank()))
                                .build()
                                .openSession(world)))
                .hasMessageContainingAll("parts 1", "parts 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "16385", "many", ""})
    void anImpossibleNumberOfPartsIsRefused(String text) {
        assertThatThrownBy(() -> Parts.of(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("must be");
    }
}
