package dev.cairn.session.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A checkpoint of every released format version opens, whole, in this release. */
class ReleasedFormatsTest {
    @TempDir
    Path directory;

    static IntStream versions() {
        return IntStream.rangeClosed(1, 2);
    }

    private Path copyOf(int version) throws IOException {
        Path file = directory.resolve("checkpoint-000002.h5");
        if (version == 4) {
            copyParts();
            return file;
        }
        try (InputStream kept = getClass().getResourceAsStream("format-" + version + ".h5")) {
            assertThat(kept).as("the kept checkpoint of format %d", version).isNotNull();
            Files.copy(kept, file);
        }
        return file;
    }

    private void copyParts() throws IOException {
        Path kept = Path.of(URI.create(getClass().getResource("format-4").toString()));
        try (Stream<Path> files = Files.walk(kept)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, directory.resolve(kept.relativize(file)));
            }
        }
    }

    @Test
    void theKeptCheckpointOfTheNewestFormatLoads() throws IOException {
        try (CheckpointFile kept = CheckpointFile.open(new LocalStorage(), copyOf(Header.VERSION))) {
            assertThat(kept.version()).isEqualTo(Header.VERSION);
        }
        SessionFactory cairn = Cairn.builder()
                .directory(directory)
                .strict()
                .timeout(Duration.ofMinutes(1))
                .build();
        Ranks.threads(EveryFeature.RANKS, world -> {
            try (Session session = cairn.openSession(world)) {
                assertThat(List.of(session.load(EveryPart.Line.class), session.load(EveryPart.Spot.class)))
                        .usingRecursiveComparison()
                        .isEqualTo(List.of(
                                List.of(EveryPart.Line.of(EveryPart.blockOf(world), 2)),
                                List.of(EveryPart.Spot.of(world.rank()))));
                assertThat(session.restoredFrom().orElseThrow().partCount()).isEqualTo(4);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("versions")
    void aKeptCheckpointLoads(int version) throws IOException {
        checkContents(copyOf(version), version);
    }

    @ParameterizedTest
    @MethodSource("versions")
    void theSameStateLoadsWhenThisReleaseWritesIt(int version) {
        EveryFeature.main(new String[] {directory.toString(), "" + version});
        Path file = directory.resolve("checkpoint-000002.h5");
        checkContents(file, version);
        try (CheckpointFile written = CheckpointFile.open(new LocalStorage(), file)) {
            assertThat(written.version()).isEqualTo(version);
        }
    }

    private void checkContents(Path file, int version) {
        SessionFactory cairn = Cairn.builder()
                .directory(directory)
                .timeout(Duration.ofMinutes(1))
                .build();
        Ranks.threads(EveryFeature.RANKS, world -> {
            try (Session session = cairn.openSession(world)) {
                EveryFeature.Run run = new EveryFeature.Run();
                EveryFeature.Grid grid = new EveryFeature.Grid(Block.split(EveryFeature.SHAPE, 3, 2 - world.rank()));
                session.persist(run);
                session.persist(grid);
                Checkpoint checkpoint = session.load().orElseThrow();
                assertThat(List.of(
                                run,
                                grid,
                                session.load(EveryFeature.Patch.class),
                                session.load(EveryFeature.Mesh.class)))
                        .usingRecursiveComparison()
                        .isEqualTo(List.of(
                                EveryFeature.Run.expected(),
                                EveryFeature.Grid.expected(grid.block),
                                List.of(EveryFeature.Patch.expected(world.rank())),
                                List.of(EveryFeature.Mesh.expected(world.rank()))));
                assertThat(checkpoint.tags()).isEqualTo(Map.of("purpose", "compatibility"));
                assertThat(checkpoint.parent()).hasValue(1);
                assertThat(checkpoint.rankCount()).isEqualTo(EveryFeature.RANKS);
            }
        });
        try (CheckpointReader reader = Cairn.open(file)) {
            int[] ranks = new int[3];
            reader.read("/extra/ranks", Rows.of(3), ranks);
            assertThat(ranks).containsExactly(0, 1, 2);
            assertThat(reader.shape("/extra/nothing")).containsExactly(0);
            assertThat(reader.attributes("/grid/doubles")).isEqualTo(Map.of("units", "m/s"));
            for (String codec : version < 2 ? List.<String>of() : List.of("deflate", "zstd")) {
                int[] ramp = new int[3003];
                reader.read("/extra/" + codec, Rows.of(ramp.length), ramp);
                assertThat(ramp).isEqualTo(IntStream.range(0, ramp.length).toArray());
                assertThat(reader.compression("/extra/" + codec)).asString().startsWith(codec);
            }
        }
    }

    @Test
    void theKeptCheckpointWithTablesLoads() throws IOException {
        try (CheckpointFile kept = CheckpointFile.open(new LocalStorage(), copyOf(3))) {
            assertThat(kept.version()).isEqualTo(3);
        }
        SessionFactory cairn = Cairn.builder()
                .directory(directory)
                .strict()
                .timeout(Duration.ofMinutes(1))
                .build();
        Ranks.threads(EveryFeature.RANKS, world -> {
            try (Session session = cairn.openSession(world)) {
                long[] step = new long[1];
                session.bindValue("step", long.class, () -> step[0], value -> step[0] = value);
                session.load();
                EveryColumn.Field loaded = session.load(EveryColumn.Field.class).get(0);
                EveryColumn.Field expected = EveryColumn.Field.of(world.rank());
                assertThat(step).containsExactly(EveryColumn.STEP);
                assertThat(loaded)
                        .usingRecursiveComparison()
                        .ignoringFields("random")
                        .isEqualTo(expected);
                assertThat(loaded.random().nextGaussian())
                        .isEqualTo(expected.random().nextGaussian());
            }
        });
    }

    /** The reader in the script follows docs/format.md, and shares no code with Cairn. */
    @ParameterizedTest
    @CsvSource({
        "1, '14 arrays, 4 groups, 12'",
        "2, '16 arrays, 4 groups, 12'",
        "3, '17 arrays, 2 groups, 6'",
        "4, '3 arrays, 2 groups, 6'"
    })
    void theSpecificationIsEnoughToReadAndCheckEachFormat(int version, String counts) throws IOException {
        try (InputStream script = getClass().getResourceAsStream("read_format.py")) {
            String text = new String(script.readAllBytes(), StandardCharsets.UTF_8);
            assertThat(version == 1 ? Judges.h5py(text, copyOf(1)) : Judges.conda(text, copyOf(version)))
                    .isEqualToIgnoringNewLines("sequence 2 of 3 ranks: " + counts + " pieces");
        }
    }
}
