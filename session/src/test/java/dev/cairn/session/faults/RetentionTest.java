package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.session.faults.Operation.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is deleted, and all that never is. */
class RetentionTest {
    @TempDir
    Path directory;

    @TempDir
    Path elsewhere;

    private SessionFactory keeping(int last) {
        return Runs.in(directory).keepLast(last).build();
    }

    private Path file(long sequence) {
        return directory.resolve(Runs.name(sequence));
    }

    private void assertLeft(long... sequences) {
        assertThat(Runs.files(directory))
                .filteredOn(name -> !name.endsWith(".keep"))
                .isEqualTo(Runs.names(sequences));
    }

    @Test
    void keepLastCountsAcrossRestarts() {
        Runs.advance(Runs.in(directory).build(), 4);
        assertLeft(1, 2, 3, 4);
        Runs.advance(keeping(3), 1);
        assertLeft(3, 4, 5);
        Runs.advance(keeping(2), 2);
        assertLeft(6, 7);
        assertThat(keeping(2).checkpoints().stream().map(each -> each.parent().orElseThrow()))
                .containsExactly(5L, 6L);
    }

    @Test
    void keepEverySparesTheMultiples() {
        SessionFactory cairn = Runs.in(directory).keepLast(2).keepEvery(3).build();
        Runs.advance(cairn, 5);
        Runs.advance(cairn, 6);
        assertLeft(3, 6, 9, 10, 11);
    }

    @Test
    void aPinHoldsUntilItIsTakenAway() throws IOException {
        SessionFactory cairn = keeping(2);
        Runs.advance(cairn, 2);
        Checkpoint pinned = cairn.checkpoints().get(0);
        cairn.pin(pinned);
        cairn.pin(pinned);
        Files.createFile(directory.resolve(Runs.name(2) + ".keep"));
        Runs.advance(keeping(1), 3);
        assertLeft(1, 2, 5);
        cairn.unpin(pinned);
        Runs.advance(keeping(1), 1);
        assertLeft(2, 6);
        assertThatThrownBy(() -> cairn.pin(pinned)).isInstanceOf(StorageException.class);
    }

    @Test
    void nothingGoesBeforeTheNewCheckpointIsDurable() {
        Runs.advance(keeping(1), 1);
        SessionFactory cairn = Runs.in(directory)
                .keepLast(1)
                .layer(Trap.before(operation -> operation.kind() == Kind.SYNC_DIRECTORY, Trap.failing(Fault.REASON)))
                .build();
        assertThatThrownBy(() -> Runs.advance(cairn, 1)).isInstanceOf(OutcomeUnknownException.class);
        assertLeft(1, 2);
    }

    @Test
    void afterAFallbackTheDamagedCheckpointNeitherCountsNorGoes() throws IOException {
        Runs.advance(keeping(2), 3);
        Damage.lastChunk(file(3));
        Runs.advance(keeping(2), 1);
        assertLeft(2, 3, 4);
        Runs.advance(keeping(2), 1);
        assertLeft(3, 4, 5);
    }

    @Test
    void anAncestorThatIsCutShortDoesNotCount() throws IOException {
        Runs.advance(keeping(3), 3);
        Files.write(file(2), Arrays.copyOf(Files.readAllBytes(file(2)), 1000));
        Runs.advance(keeping(3), 1);
        assertLeft(1, 2, 3, 4);
    }

    @Test
    void aRestartFromAnOlderCheckpointLeavesTheLaterOnes() {
        Runs.advance(keeping(4), 4);
        Checkpoint second = keeping(1).checkpoints().get(1);
        Runs.on(3, keeping(1), (world, session, field) -> {
            session.load(second);
            assertThat(field.commit(session, 30).checkpoint().parent()).hasValue(2);
        });
        assertLeft(3, 4, 5);
    }

    @Test
    void aRunThatNeverLoadedLeavesTheEarlierRun() {
        Runs.advance(keeping(2), 2);
        Runs.on(3, keeping(1), (world, session, field) -> {
            field.commit(session, 1);
            field.commit(session, 2);
        });
        assertLeft(1, 2, 4);
    }

    @Test
    void checkpointsThatWereCopiedInStay() throws IOException {
        Runs.advance(Runs.in(elsewhere).build(), 2);
        Runs.advance(keeping(2), 3);
        Files.copy(elsewhere.resolve(Runs.name(1)), file(1));
        Files.copy(elsewhere.resolve(Runs.name(2)), file(2), StandardCopyOption.REPLACE_EXISTING);
        Runs.advance(keeping(1), 2);
        assertLeft(1, 2, 5);
    }

    @Test
    void aRestartFromAnotherDirectoryDeletesNothingInEither() {
        SessionFactory other = Runs.in(elsewhere).build();
        Runs.advance(other, 2);
        Runs.advance(keeping(2), 2);
        Checkpoint foreign = other.checkpoints().get(1);
        Runs.on(3, keeping(1), (world, session, field) -> {
            session.load(foreign);
            field.commit(session, 3);
        });
        assertLeft(1, 2, 3);
        assertThat(Runs.files(elsewhere)).isEqualTo(Runs.names(1, 2));
    }

    @Test
    void leftoversGoBeforeAnyWriteAndTheUsersFilesStay() throws IOException {
        Runs.advance(keeping(1), 1);
        String hidden = ".cairn-" + "a".repeat(32);
        List<String> kept = List.of(
                "notes.txt",
                ".cairn-notes.tmp",
                hidden + ".tmp.bak",
                "checkpoint-1.h5",
                "checkpoint-0000001.h5",
                Runs.name(1) + ".bak");
        for (String name : kept) {
            Files.copy(file(1), directory.resolve(name));
        }
        List<Path> leftovers = List.of(directory.resolve(hidden + ".tmp"), directory.resolve(hidden + "-2.tmp"));
        for (Path leftover : leftovers) {
            Files.copy(file(1), leftover);
        }
        Trap check = Trap.before(
                operation -> operation.kind() == Kind.WRITE && !operation.isProbe(),
                () -> assertThat(leftovers).noneMatch(Files::exists));
        Runs.advance(Runs.in(directory).keepLast(1).layer(check).build(), 2);
        assertThat(Runs.files(directory))
                .containsAll(kept)
                .contains(Runs.name(3))
                .hasSize(kept.size() + 1);
    }

    @Test
    void aFailedCleanUpOnlyWarnsAndALaterCommitCatchesUp() {
        List<String> warnings = new CopyOnWriteArrayList<>();
        SessionFactory cairn = Runs.in(directory)
                .keepLast(1)
                .layer(Trap.before(
                        operation -> operation.kind() == Kind.DELETE, Trap.failing("Device or resource busy")))
                .onWarning((rank, message) -> warnings.add(message))
                .build();
        Runs.advance(cairn, 2);
        assertThat(warnings).anyMatch(message -> message.contains(Runs.name(1)) && message.contains("busy"));
        Runs.advance(keeping(1), 1);
        assertLeft(3);
    }
}
