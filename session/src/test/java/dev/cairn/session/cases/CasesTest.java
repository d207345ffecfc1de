package dev.cairn.session.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.cases.Bits.Stored;
import dev.cairn.session.cases.Model.Details;
import dev.cairn.session.cases.Model.Patch;
import dev.cairn.session.cases.Model.Zone;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import dev.cairn.testkit.Judges;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Judges what {@link Scenarios} leaves behind on each engine. */
@Tag("slow")
class CasesTest {
    private static final Map<Engine, JobResult> JOBS = new EnumMap<>(Engine.class);
    private static final Map<Engine, List<Engine>> RESTARTED_FROM = new EnumMap<>(Engine.class);

    @TempDir
    static Path root;

    /** Runs the engine's job once. It restarts from its own checkpoint, and from those of the jobs before it. */
    private static synchronized Path home(Engine engine) {
        if (!JOBS.containsKey(engine)) {
            engine.require();
            if (engine != Engine.THREADS) {
                home(Engine.THREADS);
            }
            List<Engine> sources = Stream.concat(
                            Stream.of(engine),
                            JOBS.keySet().stream().filter(each -> JOBS.get(each).exitCode() == 0))
                    .toList();
            assertThat(root.resolve(engine.name()).toFile().mkdir()).isTrue();
            RESTARTED_FROM.put(engine, sources);
            JOBS.put(
                    engine,
                    Job.of(engine, Scenarios.RANKS, Scenarios.class)
                            .arguments(sources.stream()
                                    .map(each -> root.resolve(each.name()))
                                    .toArray())
                            .run());
        }
        JOBS.get(engine).successfulOutput();
        return root.resolve(engine.name());
    }

    private static Path first(Path directory) {
        return directory.resolve("checkpoint-000001.h5");
    }

    private static Stored grid(Path directory, long[] shape) {
        return new Stored(first(directory), "/grid/cells", shape);
    }

    private static List<String> told(Engine engine, String name, int... ranks) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int rank : ranks) {
            texts.add(Files.readString(home(engine).resolve(name + "." + rank)));
        }
        return texts;
    }

    /** Judges the grids from outside, and then loads each on five threads. */
    private static void judgeGrids(List<Stored> grids) throws IOException {
        Bits.judge(grids);
        for (Stored grid : grids) {
            SessionFactory cairn = Scenarios.cairn(grid.file().getParent());
            Ranks.threads(5, world -> {
                try (Session session = cairn.openSession(world)) {
                    Patch patch = new Patch(Block.split(grid.shape(), world).withGhosts(1));
                    session.persist(patch);
                    assertThat(session.load()).isPresent();
                    Bits.assertSameBits(patch.cells, Bits.of(patch.block));
                }
            });
        }
    }

    private static <T> List<T> created(Path directory, Class<T> type) {
        try (Session session = Scenarios.cairn(directory).openSession()) {
            return session.load(type);
        }
    }

    @ParameterizedTest
    @EnumSource
    void scatteredPiecesMakeOneArrayInOrder(Engine engine) throws IOException {
        judgeGrids(List.of(
                grid(home(engine).resolve("plane"), Model.PLANE),
                grid(home(engine).resolve("volume"), Model.VOLUME)));
    }

    @ParameterizedTest
    @EnumSource
    void unevenZonesCommitWhereverTheEmptyHostIs(Engine engine) throws IOException {
        List<Stored> arrays = new ArrayList<>();
        for (int host : new int[] {0, 2, 3}) {
            Path directory = home(engine).resolve("zones-" + host);
            Model.ZONES.forEach(
                    (name, shape) -> arrays.add(new Stored(first(directory), "/zone/" + name + "/cells", shape)));
            List<Zone> zones = created(directory, Zone.class);
            assertThat(zones)
                    .extracting(Zone::name)
                    .containsExactlyInAnyOrder("inlet", "wing", "wing", "flap", "wake", "tip");
            for (Zone zone : zones) {
                Bits.assertSameBits(zone.cells(), Bits.of(zone.block()));
                assertThat(zone.walls()).isEqualTo(Zone.WALLS);
            }
        }
        Bits.judge(arrays);
    }

    @ParameterizedTest
    @EnumSource
    void oneRankAddsARecordAndAnInputDeck(Engine engine) throws IOException {
        Path directory = home(engine).resolve("details");
        Details expected = Details.sample();
        assertThat(expected.deck().getBytes(StandardCharsets.UTF_8)).hasSizeGreaterThanOrEqualTo(200_000);

        assertThat(created(directory, Details.class)).containsExactly(expected);
        assertThat(Judges.h5py("""
                        import sys, h5py
                        run = h5py.File(sys.argv[1])["run"].attrs
                        author, *numbers = run["provenance"]
                        print(*run["provenance"].dtype.names, author.decode(), *numbers)
                        print(run["deck"], end="")
                        """, first(directory)))
                .isEqualTo("author build courant viscous seed Zoë Ångström 流体 🌊 42 0.75 True " + Long.MIN_VALUE + "\n"
                        + expected.deck());
        assertThat(Judges.h5dump("-A", "-g", "/run", first(directory)))
                .contains(
                        "H5T_COMPOUND",
                        "H5T_CSET_UTF8",
                        "0.75",
                        "TRUE",
                        "" + Long.MIN_VALUE,
                        "t_10000 = 0.25",
                        "t_19999 = 0.25");
        try (HdfFile file = new HdfFile(first(directory))) {
            assertThat(file.getByPath("/run").getAttribute("deck").getData()).isEqualTo(expected.deck());
            assertThat(file.getByPath("/run")
                            .getAttribute("provenance")
                            .getData()
                            .toString())
                    .contains("author", "courant");
        }
        judgeGrids(List.of(grid(directory, Model.VOLUME)));
    }

    @ParameterizedTest
    @EnumSource
    void theFileIsFinalWhenCommitReturns(Engine engine) throws IOException {
        assertThat(told(engine, "details", 0, 1, 2, 3))
                .containsOnly(Scenarios.fingerprint(first(home(engine).resolve("details"))));
    }

    @ParameterizedTest
    @EnumSource
    void aRestartOnOtherRanksBlocksAndEnginesGivesTheSameBits(Engine engine) throws IOException {
        Path home = home(engine);
        judgeGrids(RESTARTED_FROM.get(engine).stream()
                .flatMap(source -> Stream.of(1, 3).map(ranks -> home.resolve("from-" + source + "-on-" + ranks)))
                .map(directory -> grid(directory, Model.VOLUME))
                .toList());
    }

    @ParameterizedTest
    @EnumSource
    void aMistakeGivesOneClearErrorOnEveryRankAndNoFile(Engine engine) throws IOException {
        for (Mistake mistake : Mistake.values()) {
            List<String> errors = told(engine, mistake.name(), 0, 1, 2, 3);
            assertThat(errors).containsOnly(errors.get(0));
            assertThat(errors.get(0))
                    .startsWith(LayoutException.class.getName())
                    .contains(mistake.words);
            assertThat(home(engine).resolve(mistake.name()).toFile().list()).isNullOrEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSessionOnSomeRanksLeavesTheOthersToTheirWork(Engine engine) throws IOException {
        Path directory = home(engine).resolve("half");
        assertThat(told(engine, "half", 0, 2)).containsExactly("[0.0, 2.0][1]", "[0.0, 2.0][3]");
        assertThat(Scenarios.cairn(directory).checkpoints())
                .extracting(Checkpoint::rankCount)
                .containsExactly(2);
        judgeGrids(List.of(grid(directory, Model.PLANE)));
    }

    @ParameterizedTest
    @EnumSource
    void messagesOfTheApplicationOutlastACommitAndALoad(Engine engine) throws IOException {
        assertThat(told(engine, "messages", 0, 1, 2, 3)).containsOnly("16 of 16");
        judgeGrids(List.of(grid(home(engine).resolve("messages"), Model.PLANE)));
    }

    @ParameterizedTest
    @EnumSource
    void rowsIndexMapsCreatedObjectsAndLazyWritesGoFromFourRanksToThree(Engine engine) throws IOException {
        List<Checkpoint> checkpoints =
                Scenarios.cairn(home(engine).resolve("regions")).checkpoints();
        assertThat(checkpoints).extracting(Checkpoint::rankCount).containsExactly(4, 3);
        long ions = Model.IONS.stream().mapToLong(count -> count).sum();
        List<Stored> arrays =
                new ArrayList<>(List.of(new Stored(checkpoints.get(0).path(), "/lazy/cells", Model.VOLUME)));
        for (Checkpoint checkpoint : checkpoints) {
            arrays.add(new Stored(checkpoint.path(), "/ions/velocity", ions, 3));
            arrays.add(new Stored(checkpoint.path(), "/mesh/pressure", Model.NODES));
            arrays.add(new Stored(checkpoint.path(), "/grid/cells", Model.PLANE));
        }
        Bits.judge(arrays);
    }
}
