package dev.cairn.spring;

import static dev.cairn.spring.Fixtures.commit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import dev.cairn.spring.CairnProperties.Existing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;

class WatchedDirectoryTest {
    @TempDir
    Path temp;

    private Path root;
    private WatchedDirectory watched;

    @BeforeEach
    void watch() {
        root = temp.resolve("watched");
        watched = new WatchedDirectory(
                new RunPlace.InDirectory(root, Cairn::open), true, new OwnCheckpoints(), new RecentSet<>());
    }

    private List<String> poll() {
        List<String> seen = new ArrayList<>();
        watched.poll(event -> seen.add(event.run() + "#" + event.checkpoint().sequence()), () -> true);
        return seen;
    }

    @ParameterizedTest
    @CsvSource({"NONE,''", "NEWEST,#2 job#1", "ALL,#1 #2 job#1"})
    void checkpointsFromBeforeTheStartFollowTheProperty(Existing existing, String expected) throws IOException {
        commit(root, 1);
        commit(root, 2);
        commit(root.resolve("job"), 1);
        Files.writeString(root.resolve("job/checkpoint-000002.h5"), "damaged");
        watched.passOver(existing);
        assertThat(String.join(" ", poll())).isEqualTo(expected);
        commit(root, 3);
        assertThat(poll()).containsExactly("#3");
    }

    @Test
    void anAbsenceOrATouchRepeatsNothing() throws IOException {
        assertThat(poll()).isEmpty();
        Path file = commit(root, 1).path();
        assertThat(poll()).containsExactly("#1");
        Path away = Files.move(root, temp.resolve("away"));
        assertThat(poll()).isEmpty();
        Files.createFile(root);
        assertThat(poll()).isEmpty();
        Files.delete(root);
        commit(away, 2);
        Files.move(away, root);
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        assertThat(poll()).containsExactly("#2");
    }

    @Test
    void aLinkOrARenameRepeatsNothing() throws IOException {
        commit(root.resolve("run"), 1);
        commit(temp.resolve("elsewhere"), 1);
        Files.createSymbolicLink(root.resolve("latest"), Path.of("run"));
        Files.createSymbolicLink(root.resolve("scratch"), temp.resolve("elsewhere"));
        assertThat(poll()).containsExactly("run#1", "scratch#1");
        commit(Files.move(root.resolve("run"), root.resolve("done")), 2);
        assertThat(poll()).containsExactly("done#2");
    }

    @Test
    void theGapBetweenTriesHasALimit() throws IOException {
        Path file = commit(root, 1).path();
        byte[] whole = Files.readAllBytes(file);
        FileTime modified = Files.getLastModifiedTime(Files.write(file, new byte[whole.length]));
        for (int look = 0; look < 2 * WatchedDirectory.LONGEST_GAP; look++) {
            assertThat(poll()).isEmpty();
        }
        Files.setLastModifiedTime(Files.write(file, whole), modified);
        assertThat(Stream.generate(this::poll)
                        .limit(WatchedDirectory.LONGEST_GAP)
                        .flatMap(List::stream))
                .containsExactly("#1");
    }

    @Test
    void aNumberThatIsUsedAgainIsNew() throws IOException {
        commit(root, 1);
        commit(root, 2);
        assertThat(poll()).hasSize(2);
        FileSystemUtils.deleteRecursively(root);
        commit(root, 1);
        assertThat(poll()).containsExactly("#1");
    }

    @Test
    void aFileThatIsPrunedDuringALookIsPassedOver() {
        commit(root, 1);
        Path second = commit(root, 2).path();
        commit(root, 3);
        List<Long> seen = new ArrayList<>();
        watched.poll(
                event -> {
                    seen.add(event.checkpoint().sequence());
                    second.toFile().delete();
                },
                () -> true);
        assertThat(seen).containsExactly(1L, 3L);
    }

    @Test
    void aFileHasNoEventUntilItIsWhole() throws IOException {
        byte[] cells = new byte[100_000];
        new Random(1).nextBytes(cells);
        byte[] whole;
        try (Session session = Fixtures.plain(temp.resolve("source")).openSession()) {
            session.begin();
            session.write("/cells", Rows.of(cells.length), cells);
            whole = Files.readAllBytes(session.commit().checkpoint().path());
        }
        Path copy = Files.createDirectory(root).resolve("checkpoint-000001.h5");
        Files.write(copy, Arrays.copyOf(whole, whole.length / 2));
        assertThat(poll()).isEmpty();
        byte[] flipped = whole.clone();
        flipped[50_000] ^= 1;
        Files.write(copy, flipped);
        assertThat(poll()).isEmpty();
        FileTime modified = Files.getLastModifiedTime(copy);
        Files.setLastModifiedTime(Files.write(copy, whole), modified);
        assertThat(poll()).containsExactly("#1");
        assertThat(poll()).isEmpty();
    }
}
