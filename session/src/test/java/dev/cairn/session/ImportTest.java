package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Compression;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.LoggingLayer;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files from elsewhere, and checkpoints that somebody edited: read on one rank, and imported on several. */
class ImportTest extends OnThreads {
    private static final long[] SHAPE = {90, 70, 60};
    private static final List<String> FORMS =
            List.of("contiguous", "big", "chunked", "filtered", "oneChunk", "single", "unsigned");

    @TempDir
    Path inputs;

    @Checkpointed("flow")
    static final class Flow {
        @Decomposition
        final Block block;

        @FieldArray
        final double[] contiguous;

        @FieldArray
        final double[] big;

        @FieldArray
        final double[] chunked;

        @FieldArray
        final double[] filtered;

        @FieldArray
        final double[] oneChunk;

        @FieldArray
        final double[] single;

        @FieldArray
        final double[] unsigned;

        @Attribute
        int count;

        @Attribute
        double dt;

        @Attribute
        float[] weights = {};

        @Attribute
        String title = "";

        @Attribute
        long step = 7;

        Flow(Block block) {
            this.block = block;
            contiguous = new double[block.arrayLength()];
            big = contiguous.clone();
            chunked = contiguous.clone();
            filtered = contiguous.clone();
            oneChunk = contiguous.clone();
            single = contiguous.clone();
            unsigned = contiguous.clone();
        }
    }

    @Checkpointed("cloud")
    static final class Cloud {
        @Decomposition
        Rows rows = Rows.of(0);

        @FieldArray(components = 3)
        double[] position = {};
    }

    private Path made(String statements) {
        Path file = inputs.resolve("start.h5");
        Judges.h5py(
                "import sys, h5py, numpy\nf = h5py.File(sys.argv[1], 'w', userblock_size=512)\n" + statements
                        + "\nf.close()",
                file);
        return file;
    }

    private Path initialConditions() {
        return made("""
                cells = (numpy.arange(90 * 70 * 60) % 60000).reshape(90, 70, 60)
                g = f.create_group("flow")
                g["contiguous"] = cells.astype("<f8")
                g["big"] = cells.astype(">f8")
                g["single"] = cells.astype("f4")
                g["unsigned"] = cells.astype("u2")
                g.create_dataset("chunked", data=cells, dtype="i4", chunks=(7, 11, 13))
                g.create_dataset("filtered", data=cells, dtype="f8", chunks=(32, 32, 32), compression="gzip", shuffle=True, fletcher32=True)
                g.create_dataset("oneChunk", data=cells, dtype="f8", chunks=cells.shape, compression="gzip")
                g.attrs.update(count=12, dt=2, weights=[0.5, 1.5], title="Über")
                f["cloud/position"] = numpy.arange(3000.0).reshape(1000, 3)
                f["notes"] = "text"
                """);
    }

    @Test
    void ranksShareTheReadingAndTheRunStartsAfresh() throws IOException {
        Path file = initialConditions();
        AtomicLong read = new AtomicLong();
        Set<Integer> readers = ConcurrentHashMap.newKeySet();
        cairn = builder()
                .layer(new LoggingLayer(event -> {
                    if (event.operation().equals("read") && event.length() > 10_000) {
                        read.addAndGet(event.length());
                        readers.add(event.rank());
                    }
                }))
                .build();
        List<List<Block>> hands = Boxes.deal(Boxes.partition(SHAPE, 12, new Random(3)), 4, new Random(4));
        on(4, (session, rank) -> {
            List<Flow> flows = hands.get(rank).stream().map(Flow::new).toList();
            Cloud cloud = new Cloud();
            flows.forEach(session::persist);
            session.persist(cloud);
            session.importFrom(file);
            for (Flow flow : flows) {
                double[] expected = new double[flow.block.arrayLength()];
                Boxes.forEachCell(flow.block, (local, global) -> expected[local] = global % 60_000);
                assertThat(List.of(
                                flow.contiguous,
                                flow.big,
                                flow.chunked,
                                flow.filtered,
                                flow.oneChunk,
                                flow.single,
                                flow.unsigned))
                        .allMatch(cells -> Arrays.equals(cells, expected));
                assertThat(List.of(flow.count, flow.dt, flow.title, flow.step)).isEqualTo(List.of(12, 2.0, "Über", 7L));
                assertThat(flow.weights).containsExactly(0.5f, 1.5f);
            }
            assertThat(cloud.position)
                    .isEqualTo(IntStream.range(750 * rank, 750 * (rank + 1))
                            .asDoubleStream()
                            .toArray());
            assertThat(session.restoredFrom()).isEmpty();
            assertThat(commit(session).checkpoint().parent()).isEmpty();
        });
        assertThat(read.get()).isLessThan(Files.size(file) * 11 / 10);
        assertThat(readers).hasSizeGreaterThan(1);
        assertThat(warnings)
                .containsExactly(
                        "Flow.chunked (/flow/chunked) was widened from int to double.",
                        "Flow.single (/flow/single) was widened from float to double.",
                        "Flow.step (/flow/step) is not in the file, and keeps its value.",
                        "Flow.unsigned (/flow/unsigned) was widened from char to double.");
    }

    @Test
    void aReaderTakesAPlainFile() {
        try (CheckpointReader reader = Cairn.open(initialConditions())) {
            assertThat(reader.isCheckpoint()).isFalse();
            assertThat(reader.groups()).containsExactly("/cloud", "/flow");
            assertThat(reader.arrays()).hasSize(1 + FORMS.size());
            for (String form : FORMS) {
                double[] cells = new double[2];
                reader.read("flow/" + form, Block.of(SHAPE, new long[] {89, 69, 58}, new long[] {1, 1, 2}), cells);
                assertThat(cells).as(form).containsExactly(17_998, 17_999);
            }
            assertThat(reader.attributes("flow")).containsEntry("count", 12L).containsEntry("title", "Über");
            assertThat(reader.compression("flow/filtered")).isEqualTo(Compression.deflate(4));
            assertThat(reader.unreadable()).containsOnlyKeys("/notes");
            assertThatThrownBy(() -> reader.shape("notes"))
                    .hasMessageContaining(reader.unreadable().get("/notes"));
            assertThatThrownBy(reader::checkpoint).isInstanceOf(SchemaException.class);
            reader.verify();
        }
    }

    @Checkpointed("small")
    static final class Small {
        @FieldArray
        float[] cells = {};

        @FieldArray
        @Nullable
        int[] labels;

        @Attribute
        int count;

        @Attribute
        float rate;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "g.attrs['count'] = 2**31 | count | long",
                "g.attrs['count'] = 1.5 | count | double",
                "g.attrs['rate'] = 0.1 | rate | double",
                "del g['cells'] | cells | is not in the file",
                "del g['cells']; g['cells'] = numpy.zeros(3) | cells | double",
                "g['labels'] = ['a', 'b'] | labels | cannot be read"
            })
    void whatWouldChangeOrGoMissingIsRefusedOnAllRanks(String edit, String member, String cause) {
        Path file = made("g = f.create_group('small')\ng['cells'] = numpy.zeros(3, 'f4')\n" + edit);
        assertThat(failure(2, (session, rank) -> {
                    session.persist(new Small());
                    session.importFrom(file);
                }))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll(member, cause);
    }

    @Test
    void aFileThatIsMissingOrNotHdf5FailsAllRanksAndTheSessionGoesOn() throws IOException {
        Path text = Files.writeString(inputs.resolve("start.txt"), "1 2 3\n".repeat(100));
        on(2, (session, rank) -> {
            assertThatThrownBy(() -> session.importFrom(inputs.resolve("absent.h5")))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("absent.h5");
            assertThatThrownBy(() -> session.importFrom(text)).hasMessageContainingAll("start.txt", "HDF5");
            assertThat(commit(session).checkpoint().sequence()).isEqualTo(1);
        });
    }

    record Setup(String name, List<int[]> ragged, @Nullable Long seed) {}

    @Checkpointed("patch")
    static final class Patch {
        @Decomposition
        Block block;

        @Decomposition
        Rows rows = Rows.of(0);

        @FieldArray(on = "block")
        double[] heat;

        @FieldArray(on = "rows")
        int[] ids = {};

        @PerPiece
        long seed;

        @Attribute
        double dt;

        @Attribute
        Map<String, Double> limits = Map.of();

        @Attribute
        @Nullable
        Setup setup;

        static Patch of(int rank) {
            Patch patch = new Patch();
            patch.block = span(8, 4L * rank, 4L * rank + 4);
            patch.heat = new double[4];
            patch.rows = Rows.of(rank + 1, rank, 3);
            patch.ids = IntStream.rangeClosed(0, rank).toArray();
            patch.seed = 40 + rank;
            patch.dt = 0.1;
            patch.limits = Map.of("cfl", 0.9, "steps", 5.0);
            patch.setup = new Setup("null", List.of(new int[] {1}, new int[0], new int[] {2, 3}), null);
            return patch;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "f['extra'] = numpy.zeros(1000)"})
    void anEditedCheckpointFailsItsChecksumsAndLoadsOnPurpose(String growth) {
        Path file = save(2, rank -> List.of(Patch.of(rank))).checkpoint().path();
        Judges.h5py("""
                import sys, h5py, numpy
                with h5py.File(sys.argv[1], "r+") as f:
                    f["patch/heat"][5] = 99
                    f["patch"].attrs.modify("dt", 0.2)
                    exec(sys.argv[2])
                """, file, growth);

        assertThat(failure(2, (session, rank) -> session.load(Patch.class)))
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContaining("importFrom");
        assertThatThrownBy(() -> {
                    try (CheckpointReader reader = Cairn.open(file)) {
                        reader.attributes("patch");
                    }
                })
                .hasMessageContaining("openUnchecked");
        try (CheckpointReader reader = Cairn.openUnchecked(file)) {
            assertThat(reader.attributes("patch")).containsEntry("dt", 0.2);
            assertThat(reader.arrays()).noneMatch(path -> path.contains(".cairn"));
        }
        List<Patch> expected = List.of(Patch.of(0), Patch.of(1));
        expected.forEach(patch -> patch.dt = 0.2);
        expected.get(1).heat[1] = 99;
        on(
                1,
                (session, rank) -> assertThat(session.importFrom(file, Patch.class))
                        .usingRecursiveComparison()
                        .isEqualTo(expected));
        on(2, (session, rank) -> {
            Patch patch = new Patch();
            patch.block = expected.get(1 - rank).block;
            session.persist(patch);
            session.importFrom(file);
            assertThat(patch).usingRecursiveComparison().isEqualTo(expected.get(1 - rank));
        });
        assertThat(warnings).isEmpty();
    }

    @Checkpointed("swarm")
    static final class Swarm {
        @Decomposition
        @Axes("x")
        Rows rows = Rows.of(0);

        @FieldArray(components = 3, componentsFirst = true, units = "m")
        int[] place = {};

        @FieldArray
        @Nullable
        double[] x;

        @FieldArray
        @Nullable
        int[] mask;

        @PerPiece
        long seed;
    }

    @Checkpointed("swarm")
    static final class Transposed {
        @Decomposition
        Rows rows = Rows.of(0);

        @FieldArray(components = 3)
        int[] place = {};
    }

    private Path editedSwarm(String edit) {
        Swarm swarm = new Swarm();
        swarm.rows = Rows.of(3);
        swarm.place = new int[9];
        swarm.seed = 5;
        Path file = save(swarm).path();
        Judges.h5py(
                "import sys, h5py, numpy\nwith h5py.File(sys.argv[1], 'r+') as f:\n    g = f['swarm']; " + edit, file);
        return file;
    }

    @Test
    void rowsAndArraysMayComeAndGoInAnEditButAnAxisIsNoArray() {
        Path file = editedSwarm(
                "del g['place']; g['place'] = numpy.ones((3, 2), 'i4'); g['place'].attrs['units'] = 'km'; g['mask'] = numpy.int32([7, 8])");
        Swarm swarm = new Swarm();
        on(1, (session, rank) -> {
            session.persist(swarm);
            session.importFrom(file);
        });
        assertThat(swarm.rows.count()).isEqualTo(2);
        assertThat(swarm.place).containsExactly(1, 1, 1, 1, 1, 1);
        assertThat(swarm.mask).containsExactly(7, 8);
        assertThat(swarm.x).isNull();
        assertThat(swarm.seed).isEqualTo(5);
        assertThat(warnings).singleElement().asString().contains("\"km\"", "not converted");
    }

    @Test
    void anImportKnowsTheOrderOfACheckpointsComponents() {
        Path file = editedSwarm("g['place'][0, 1] = 4");
        assertThat(failure(1, (session, rank) -> {
                    session.persist(new Transposed());
                    session.importFrom(file);
                }))
                .hasMessageContaining("components first");
    }

    @Test
    void ranksThatSeeDifferentFilesAreRefused() throws IOException {
        for (int rank = 0; rank < 2; rank++) {
            Files.move(
                    made("f.create_group('small').attrs['count'] = " + rank),
                    Files.createDirectory(inputs.resolve("" + rank)).resolve("s.h5"));
        }
        assertThat(failure(2, (session, rank) -> session.importFrom(inputs.resolve(rank + "/s.h5"))))
                .hasMessageContaining("than on rank 0");
    }

    @Test
    void aCheckpointThatWasRewrittenIsNotTakenForAPlainFile() {
        Path file = save(new Small()).path();
        Path copy = inputs.resolve("copy.h5");
        Judges.h5py("""
                import sys, h5py
                with h5py.File(sys.argv[1]) as f, h5py.File(sys.argv[2], "w") as copy:
                    for name in f:
                        f.copy(name, copy)
                """, file, copy);
        assertThatThrownBy(() -> Cairn.open(copy))
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContaining("openUnchecked");
    }
}
