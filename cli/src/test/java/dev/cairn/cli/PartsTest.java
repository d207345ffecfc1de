package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Parts;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every command, on a run in parts. */
class PartsTest {
    @TempDir
    Path directory;

    @TempDir
    Path elsewhere;

    private Path newest;

    @BeforeEach
    void commitThree() {
        SessionFactory cairn = Cairn.builder()
                .directory(directory)
                .timeout(Duration.ofMinutes(1))
                .parts(Parts.perRank())
                .incremental()
                .build();
        Ranks.threads(2, world -> {
            try (Session session = cairn.openSession(world)) {
                Block block = Block.split(new long[] {64, 64}, world);
                double[] cells = new double[block.arrayLength()];
                session.bind("grid/cells", block, cells);
                for (int step = 1; step <= 3; step++) {
                    Arrays.fill(cells, step * world.rank());
                    session.begin();
                    session.commit();
                }
            }
        });
        newest = directory.resolve("checkpoint-000003.h5");
    }

    @Test
    void theCommandsSeeWholeCheckpoints() {
        assertThat(Run.cairn("list", directory).exits(0).out()).contains("2 parts");
        assertThat(Run.cairn("show", newest).exits(0).out()).contains("in 2 parts", "/grid/cells");
        assertThat(Run.cairn("verify", directory).exits(0).out()).contains("3 ok");
        Run.cairn("verify", "--unchecked", newest).exits(0);
        Run.cairn("diff", newest, directory.resolve("checkpoint-000001.h5")).exits(1);
        Run.cairn("plot", newest, "grid/cells", "-o", elsewhere.resolve("cells.png"))
                .exits(0);
        long bytes = Run.cairn("list", directory, "--json")
                .json()
                .get(0)
                .get("bytes")
                .asLong();
        assertThat(Run.cairn("prune", directory, "--keep-last", 2, "--json")
                        .exits(0)
                        .json()
                        .get("bytes")
                        .asLong())
                .isEqualTo(bytes)
                .isGreaterThan(64 * 64 * 8 + newest.toFile().length());
        assertThat(directory.toFile().list()).hasSize(4);
    }

    @Test
    void aSeriesShowsThePartsToH5pyAndToCairn() {
        Path series = elsewhere.resolve("series.h5");
        Run.cairn("series", directory, "-o", series).exits(0);

        assertThat(Judges.h5py(
                        "import sys, h5py; print(h5py.File(sys.argv[1])['grid/cells'][...].sum(axis=(1, 2)).tolist())",
                        series))
                .isEqualToIgnoringNewLines("[2048.0, 4096.0, 6144.0]");
        try (CheckpointReader reader = Cairn.open(series)) {
            double[] corner = new double[3];
            reader.read(
                    "grid/cells",
                    Block.of(new long[] {3, 64, 64}, new long[] {0, 63, 63}, new long[] {3, 1, 1}),
                    corner);
            assertThat(corner).containsExactly(1, 2, 3);
        }
    }

    @Test
    void joinWritesAnEqualCheckpointAndReplacesNothing() {
        Run.cairn("join", newest, elsewhere).exits(0);
        Path joined = elsewhere.resolve(newest.getFileName());

        Run.cairn("diff", newest, joined).exits(0);
        assertThat(Run.cairn("show", joined).out()).doesNotContain(" parts");
        assertThat(Run.cairn("join", newest, newest).refusal(3)).contains("exists already");
        assertThat(Run.cairn("join", newest, elsewhere.resolve("no/such.h5")).refusal(3))
                .contains("directory does not exist");
    }

    @Test
    void aTopFileThatWasCopiedAloneIsDamagedAndSaysWhy() throws IOException {
        Path copy = Files.copy(newest, elsewhere.resolve(newest.getFileName()));

        assertThat(Run.cairn("list", elsewhere).exits(1).out())
                .contains("damaged", "checkpoint-000003.parts-", "must stay beside it");
        assertThat(Run.cairn("join", copy, elsewhere.resolve("joined.h5")).refusal(1))
                .contains("is missing");
    }
}
