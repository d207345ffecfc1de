package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Rows;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.HostName;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** File systems that are full, read-only, not shared, or wrong about what they did. */
class FileSystemTest {
    @TempDir
    Path directory;

    @TempDir
    Path elsewhere;

    /** Runs where its argument is a tmpfs of 1 MiB. */
    static final class OnSmallMount {
        public static void main(String[] args) throws Exception {
            Path directory = Path.of(args[0], "run");
            Path ballast = Path.of(args[0], "ballast");
            SessionFactory cairn = Runs.in(directory).keepLast(1).build();
            Runs.advance(cairn, 1);
            for (int free : new int[] {0, 8 << 10, 64 << 10, 104 << 10}) {
                fill(ballast, free);
                List<String> before = Runs.files(directory);
                Throwable[] thrown = new Throwable[3];
                Runs.on(3, cairn, (world, session, field) -> {
                    long next = field.load(session) + 1;
                    thrown[world.rank()] = catchThrowable(() -> field.commit(session, next));
                    assertThat(Runs.files(directory)).isEqualTo(before);
                    world.barrier();
                    Files.deleteIfExists(ballast);
                    world.barrier();
                    field.commit(session, next);
                });
                assertThat(Runs.same(Arrays.asList(thrown)))
                        .isInstanceOf(StorageException.class)
                        .hasMessageContaining("No space left");
            }

            fill(directory.resolve(".cairn-" + "0".repeat(32) + ".tmp"), 0);
            Runs.advance(cairn, 1);

            assertThat(new ProcessBuilder("mount", "-o", "remount,ro", args[0])
                            .inheritIO()
                            .start()
                            .waitFor())
                    .isZero();
            assertThat(Runs.same(Runs.failures(3, cairn, (world, session, field) -> {
                        assertThat(field.load(session)).isEqualTo(6);
                        field.commit(session, 7);
                    })))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("Read-only");
            assertThat(Runs.files(directory)).isEqualTo(Runs.names(6));
        }

        private static void fill(Path file, int free) throws IOException {
            Files.write(
                    file, new byte[(int) Files.getFileStore(file.getParent()).getUsableSpace() - free]);
        }
    }

    @Test
    void aRealDiskThatFillsAndThenTurnsReadOnly() throws Exception {
        Needs.program("unshare", "util-linux");
        String options = runOnSmallMount("-m", "true") == 0 ? "-m" : "-rm";
        Needs.that(runOnSmallMount(options, "true") == 0, "the right to mount a tmpfs in a private mount namespace");
        int exitCode = runOnSmallMount(
                options,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                OnSmallMount.class.getName(),
                directory.toString());
        assertThat(exitCode).as(Files.readString(elsewhere.resolve("output"))).isZero();
    }

    private int runOnSmallMount(String options, String... command) throws Exception {
        String script = "mount -t tmpfs -o size=1m tmpfs \"$0\" && exec \"$@\"";
        ProcessBuilder builder = new ProcessBuilder("unshare", options, "sh", "-c", script, directory.toString());
        builder.command().addAll(List.of(command));
        builder.environment().put("LC_ALL", "C.UTF-8");
        Process process = builder.redirectErrorStream(true)
                .redirectOutput(elsewhere.resolve("output").toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
            return process.exitValue();
        } finally {
            process.destroyForcibly();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNC", "CLOSE"})
    void anErrorThatFirstShowsAtTheEndFailsTheCommitAndIsNotRetried(Kind kind) {
        Queue<Operation> log = new ConcurrentLinkedQueue<>();
        SessionFactory cairn = Runs.in(directory)
                .layer(Trap.recordingTo(log))
                .layer(Trap.after(Trap.first(operation -> operation.is(2, kind)), Trap.failing("Disk quota exceeded")))
                .build();
        assertThat(Runs.same(Runs.failures(3, cairn, (world, session, field) -> field.commit(session, 1))))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("rank 2", "quota exceeded");
        assertThat(log).filteredOn(operation -> operation.is(2, kind)).hasSize(1);
        assertThat(Runs.files(directory)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"LINK, false", "RENAME, false", "LINK, true", "RENAME, true"})
    void aPublicationThatReportsFailureButSucceededCounts(Kind kind, boolean unchecked) {
        Cairn.Builder builder = Runs.in(directory)
                .keepLast(1)
                .layer(Trap.after(operation -> operation.kind() == kind, () -> {
                    IOException lostReply = new FileAlreadyExistsException("the reply was lost");
                    if (unchecked) {
                        throw new UncheckedIOException(lostReply);
                    }
                    throw lostReply;
                }));
        SessionFactory cairn = (kind == Kind.RENAME ? builder.layer(Trap.noHardLinks()) : builder).build();
        Runs.advance(cairn, 2);
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(2));
        assertThat(Runs.restart(cairn)).isEqualTo(2);
    }

    @Test
    void parentsThatCannotBeSyncedDoNotMatterIfTheDirectoryExists() {
        Trap locked = Trap.before(
                operation -> operation.kind() == Kind.SYNC_DIRECTORY
                        && !operation.path().equals(directory),
                Trap.failing("Permission denied"));
        Runs.advance(Runs.in(directory).layer(locked).build(), 1);
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1));
    }

    @Test
    void anIoErrorInTheSyncOfAParentLeavesTheOutcomeUnknown() {
        Trap broken = Trap.before(
                operation -> operation.kind() == Kind.SYNC_DIRECTORY
                        && operation.path().equals(directory.getParent()),
                Trap.failing("Input/output error"));
        assertThatThrownBy(() -> Runs.advance(Runs.in(directory).layer(broken).build(), 1))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining(directory.getParent() + ": Input/output error");
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1));
    }

    /** Rank 2 is on a node that has another directory under the same path. */
    private SessionFactory nodeLocal() {
        return Runs.in(directory)
                .layer((below, rank) -> rank != 2
                        ? below
                        : new ForwardingStorage(below) {
                            @Override
                            public StorageFile openToRead(Path file) throws IOException {
                                return super.openToRead(elsewhere.resolve(file.getFileName()));
                            }

                            @Override
                            public StorageFile openToWrite(Path file) throws IOException {
                                return super.openToWrite(elsewhere.resolve(file.getFileName()));
                            }
                        })
                .build();
    }

    private void assertNamesTheHost(Runs.Script script) {
        assertThat(Runs.same(Runs.failures(3, nodeLocal(), script)))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("rank 2", "host " + HostName.local(), "shared file system");
    }

    @Test
    void aCommitToNodeLocalDirectoriesNamesTheHost() {
        assertNamesTheHost((world, session, field) -> field.commit(session, 1));
        assertThat(Runs.files(directory)).isEmpty();
    }

    @Test
    void aLoadFromNodeLocalDirectoriesNamesTheHostWhateverIsThere() throws IOException {
        Runs.advance(Runs.in(directory).build(), 2);
        Runs.Script load = (world, session, field) -> session.load();
        assertNamesTheHost(load);
        Runs.advance(Runs.in(elsewhere).build(), 2);
        assertNamesTheHost(load);
        Files.copy(
                directory.resolve(Runs.name(1)), elsewhere.resolve(Runs.name(1)), StandardCopyOption.REPLACE_EXISTING);
        Files.write(elsewhere.resolve(Runs.name(2)), new byte[10]);
        assertNamesTheHost(load);
    }

    @Test
    void onlyRankZeroChangesTheDirectoryAndNothingWritesToAPublishedFile() {
        List<Operation> log = new CopyOnWriteArrayList<>();
        Runs.advance(Runs.in(directory).keepLast(1).layer(Trap.recordingTo(log)).build(), 2);

        assertThat(log.stream().filter(operation -> operation.rank() != 0).map(Operation::kind))
                .containsOnly(Kind.OPEN_TO_WRITE, Kind.READ, Kind.WRITE, Kind.SYNC, Kind.CLOSE);
        log.removeIf(Operation::isProbe);
        Set<String> created = new HashSet<>();
        String unpublished = null;
        for (Operation operation : log) {
            switch (operation.kind()) {
                case CREATE -> {
                    unpublished = operation.name();
                    assertThat(created.add(unpublished) && Runs.isHidden(unpublished))
                            .isTrue();
                }
                case OPEN_TO_WRITE, WRITE, SYNC -> assertThat(operation.name()).isEqualTo(unpublished);
                case LINK -> unpublished = null;
                default -> {}
            }
        }
        assertThat(created).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"8, 3", "512, 7", "4096, 3", "4096, 8", "24000, 5", "65536, 4", "1048576, 3"})
    void noAlignedBlockHasTwoWriters(long alignment, int ranks) {
        Queue<Operation> log = new ConcurrentLinkedQueue<>();
        SessionFactory cairn = Runs.in(directory)
                .alignment(alignment)
                .layer(Trap.recordingTo(log))
                .build();
        Runs.on(ranks, cairn, (world, session, field) -> {
            int count = 1 + 20_011 * world.rank();
            field.moveTo(1);
            session.begin();
            session.write("odd", Rows.of(count), new byte[count]);
            session.writeLazily("own/" + world.rank(), Rows.of(3), short[].class, () -> new short[3]);
            session.commit();
        });

        Map<Long, Integer> writers = new HashMap<>();
        log.stream()
                .filter(operation -> operation.kind() == Kind.WRITE)
                .forEach(write -> LongStream.rangeClosed(
                                write.offset() / alignment, (write.offset() + write.length() - 1) / alignment)
                        .forEach(block -> assertThat(writers.computeIfAbsent(block, key -> write.rank()))
                                .isEqualTo(write.rank())));
        assertThat(Set.copyOf(writers.values())).hasSize(ranks);
        assertThat(Runs.restart(cairn)).isEqualTo(1);
    }
}
