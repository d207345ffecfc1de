package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.storage.internal.io.NetworkStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The habits of network file systems, imitated by layers. {@link ClusterTest} has the real ones. */
class NetworkFileSystemTest {
    @TempDir
    Path directory;

    @TempDir
    Path samples;

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    private Cairn.Builder builder() {
        return Runs.in(directory).onWarning((rank, message) -> warnings.add(message));
    }

    @ParameterizedTest
    @EnumSource
    void cachedNamesHideNothing(StaleNames scenario) throws Exception {
        NameCache cache = new NameCache();
        StaleNames.prepare(samples);
        scenario.check(directory, new StaleNames.Host() {
            @Override
            public StorageLayer layer() {
                return (below, rank) -> cache;
            }

            @Override
            public boolean sees(Path path) throws IOException {
                try {
                    return Files.exists(cache.resolve(path));
                } catch (NoSuchFileException e) {
                    return false;
                }
            }

            @Override
            public void elsewhere(String command, Path... arguments) throws Exception {
                ProcessBuilder shell = new ProcessBuilder("sh", "-c", command, "sh");
                Stream.of(arguments).forEach(path -> shell.command().add(path.toString()));
                assertThat(shell.start().waitFor()).isZero();
            }

            @Override
            public Path runOfSteps(int steps) {
                return samples.resolve("" + steps);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void byDefaultNoPageOf64KiBHasTwoWriters(Mode mode) {
        Queue<Operation> log = new ConcurrentLinkedQueue<>();
        Runs.on(
                5,
                mode.on(builder()).layer(Trap.recordingTo(log)).build(),
                (world, session, field) -> field.commit(session, 1, mode));

        Map<Long, Set<Integer>> writers = new HashMap<>();
        log.stream()
                .filter(operation -> operation.kind() == Kind.WRITE)
                .forEach(write -> LongStream.rangeClosed(
                                write.offset() >> 16, (write.offset() + write.length() - 1) >> 16)
                        .forEach(page -> writers.computeIfAbsent(page, key -> new HashSet<>())
                                .add(write.rank())));
        assertThat(writers.values()).hasSizeGreaterThan(2).allMatch(ranks -> ranks.size() == 1);
    }

    @Test
    void ranksWithLittleToSayTakeNoPage() throws IOException {
        Path[] file = new Path[1];
        Ranks.threads(64, world -> {
            try (Session session = builder().build().openSession(world)) {
                session.begin();
                session.write("ranks", Rows.of(world.rank() % 2 + 1), new int[world.rank() % 2 + 1]);
                file[0] = session.commit().checkpoint().path();
            }
        });
        assertThat(Files.size(file[0]))
                .as("a page each for the header, the one chunk and the tail")
                .isLessThan(3 << 16);
    }

    @Test
    void aMountThatCannotSyncADirectoryWorksWithOneWarning() {
        SessionFactory cairn = builder()
                .directory(directory.resolve("run"))
                .strict()
                .keepLast(2)
                .layer(Trap.before(
                        operation -> operation.kind() == Kind.SYNC_DIRECTORY, Trap.failing("Invalid argument")))
                .build();

        Runs.advance(cairn, 3);
        cairn.pin(cairn.checkpoints().get(0));

        assertThat(Runs.restart(cairn)).isEqualTo(3);
        assertThat(warnings).singleElement().asString().contains("cannot sync a directory", "loses power");
    }

    @Test
    void theSystemsOwnRefusalOfASyncIsRecognised() throws IOException {
        Assumptions.assumeTrue(Files.isDirectory(Path.of("/proc/self")), "This test needs Linux");
        List<Path> declined = new ArrayList<>();
        NetworkStorage.of(List.of(), 0, declined::add).syncDirectory(Path.of("/proc"));
        assertThat(declined).containsExactly(Path.of("/proc"));
    }
}
