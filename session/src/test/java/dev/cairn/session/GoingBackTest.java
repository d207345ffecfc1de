package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.ConflictException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.Session;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.LoggingLayer;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run finds when it goes back, and when its directory or its checkpoints are not as it left them. */
class GoingBackTest extends OnThreads {
    @Checkpointed("state")
    static class State {
        @FieldArray
        final double[] u = new double[1000];

        @Attribute
        final List<String> history = new ArrayList<>();

        @Attribute
        final Map<String, Integer> counts = new TreeMap<>();

        @Attribute
        final long[] step = {0};

        @Attribute
        final List<String> fixed = List.of("a");

        final transient double[] view = u;

        void advance(String event) {
            history.add(event);
            counts.put(event, history.size());
            u[0] = ++step[0];
        }
    }

    @Override
    Cairn.Builder builder() {
        return super.builder().strict();
    }

    private static void advance(Session session, State state, String... events) {
        for (String event : events) {
            state.advance(event);
            commit(session, state);
        }
    }

    private Path file(int sequence) {
        return directory.resolve(String.format(Locale.ROOT, "checkpoint-%06d.h5", sequence));
    }

    private static void flip(Path file, int at) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[at] ^= 1;
        Files.write(file, bytes);
    }

    @Test
    void reloadGivesWhatWasLastCommittedOrLoadedInPlace() {
        on(2, (session, rank) -> {
            State state = new State();
            List<String> history = state.history;
            Map<String, Integer> counts = state.counts;
            long[] step = state.step;
            session.persist(state);
            assertThat(session.reload()).isEmpty();
            advance(session, state, "a", "b");
            for (int tries = 0; tries < 2; tries++) {
                state.advance("lost");
                assertThat(session.reload().orElseThrow().sequence()).isEqualTo(2);
                assertThat(history).containsExactly("a", "b");
                assertThat(counts).containsOnlyKeys("a", "b");
                assertThat(new double[] {step[0], state.view[0]}).containsOnly(2);
            }
            session.load(cairn.checkpoints().get(0));
            state.advance("lost");
            assertThat(session.reload().orElseThrow().sequence()).isEqualTo(1);
            assertThat(history).containsExactly("a");
        });
        assertThat(warnings).isEmpty();
    }

    @Test
    void aCreatedObjectKeepsTheFinalArrayThatItsConstructorShared() {
        on(1, (session, rank) -> advance(session, new State(), "a"));
        State created = create(1, State.class).get(0).get(0);
        assertThat(created.view).isSameAs(created.u).startsWith(1);
    }

    @Test
    void reloadIgnoresAnotherJobAndRefusesAReplacedCheckpoint() {
        on(1, (session, rank) -> {
            State state = new State();
            advance(session, state, "mine");
            on(1, (other, unused) -> {
                State theirs = new State();
                load(other, theirs);
                advance(other, theirs, "theirs");
            });
            Files.move(file(1), directory.resolve("aside"));
            assertThatThrownBy(session::reload)
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("moved");
            Files.move(directory.resolve("aside"), file(1));
            assertThat(session.reload().orElseThrow().sequence()).isEqualTo(1);
            assertThat(state.history).containsExactly("mine");
        });
    }

    @Test
    void aCommitAfterAFailedLoadIsRefusedUntilOneSucceeds() {
        on(1, (session, rank) -> {
            State state = new State();
            advance(session, state, "a", "b");
            flip(file(1), 1000);
            assertThatThrownBy(() -> session.load(cairn.checkpoints().get(0)))
                    .isInstanceOf(DamagedCheckpointException.class);
            assertThatThrownBy(() -> commit(session)).hasMessageContaining("MIXED_STATE");
            session.reload();
            advance(session, state, "c");
        });
        assertThat(restore(new State()).history).containsExactly("a", "b", "c");
    }

    private void branch() {
        on(1, (session, rank) -> {
            State state = new State();
            advance(session, state, "good", "unstable", "blown up");
            session.load(cairn.checkpoints().get(0));
            advance(session, state, "retried");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"cell", "header", "truncation"})
    void aDamagedCheckpointGivesWayToItsParent(String damage) throws IOException {
        branch();
        if (damage.equals("truncation")) {
            Files.write(file(4), Arrays.copyOf(Files.readAllBytes(file(4)), 500));
        } else {
            flip(file(4), damage.equals("cell") ? 1000 : 64);
        }
        assertThat(restore(new State()).history).containsExactly("good");
        assertThat(warnings).singleElement().asString().contains("falls back to checkpoint-000001.h5");
    }

    @Test
    void withNoSoundAncestorTheOtherBranchIsNotTaken() throws IOException {
        branch();
        flip(file(4), 1000);
        Files.delete(file(1));
        assertThat(failure(2, (session, rank) -> load(session, new State())))
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContaining("load(checkpoint)");
    }

    @Test
    void aFallbackToAnEarlierRunIsASlip() throws IOException {
        cairn = super.builder().allow(Slip.FRESH_START).build();
        on(1, (session, rank) -> advance(session, new State(), "first run"));
        on(1, (session, rank) -> advance(session, new State(), "second run"));
        flip(file(2), 1000);
        assertThat(restore(new State()).history).containsExactly("first run");
        assertThat(warnings).last().asString().contains("UNRELATED_FALLBACK");
        cairn = builder().build();
        assertThat(failure(2, (session, rank) -> load(session, new State())))
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContaining("earlier run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"load", "load(checkpoint)", "reload"})
    void aRequeuedJobGoesOnAfterAConflict(String way) {
        try (Session old = cairn.openSession()) {
            State before = new State();
            advance(old, before, "a");
            on(2, (session, rank) -> {
                State state = new State();
                load(session, state);
                session.checkpointDue();
                if (rank == 0) {
                    advance(old, before, "b");
                }
                assertThatThrownBy(() -> commit(session))
                        .isInstanceOf(ConflictException.class)
                        .hasMessageContaining("load()");
                switch (way) {
                    case "load" -> session.load();
                    case "reload" -> session.reload();
                    default -> session.load(cairn.checkpoints().get(1));
                }
                advance(session, state, "c");
            });
        }
        assertThat(String.join("", restore(new State()).history)).isEqualTo(way.equals("reload") ? "ac" : "abc");
    }

    @Test
    void aRenamedDirectoryDoesNotRestartTheNumbering() {
        List<String> synced = new ArrayList<>();
        Path out = directory.resolve("out");
        cairn = builder()
                .directory(out)
                .layer(new LoggingLayer(event -> synced.add(event.operation() + " " + event.path())))
                .build();
        on(1, (session, rank) -> {
            State state = new State();
            advance(session, state, "a", "b");
            Files.move(out, directory.resolve("archive"));
            assertThatThrownBy(session::load)
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("first run");
            synced.clear();
            assertThat(commit(session).checkpoint().sequence()).isEqualTo(3);
        });
        assertThat(synced).contains("syncDirectory " + directory);
        assertThat(warnings).singleElement().asString().contains("checkpoint-000002.h5 has been moved");
    }

    @Test
    void aFirstRunIsQuietAndLeavesNothing() {
        cairn = builder().directory(directory.resolve("not/yet/there")).build();
        on(2, (session, rank) -> assertThat(session.load()).isEmpty());
        assertThat(warnings).isEmpty();
        assertThat(files()).isEmpty();
    }

    @Test
    void aLinkToScratchSpaceThatIsNotMountedIsNoFirstRun() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("scratch"), directory.resolve("unmounted/me"));
        for (Path run : List.of(link, link.resolve("project/run"))) {
            cairn = builder().directory(run).build();
            assertThat(failure(2, (session, rank) -> session.load()))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll(link + " is a link", "Mount");
        }
    }

    @Test
    void aPathThatCannotBeCreatedIsNoFirstRun() {
        cairn = builder()
                .directory(directory.resolve("me/run"))
                .layer((below, rank) -> new ForwardingStorage(below) {
                    @Override
                    public void createDirectory(Path path) throws IOException {
                        throw new AccessDeniedException(path.toString());
                    }
                })
                .build();
        assertThat(failure(2, (session, rank) -> session.load(State.class)))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("no directory can be created in " + directory);
    }

    @Test
    void aMistakeInAPersistedObjectNamesThatCall() {
        save(SlipsTest.Patch.at(0));
        assertThat(failure(1, (session, rank) -> load(session, new SlipsTest.Patch(span(10, 0, 3)))))
                .hasMessageStartingWith("load() found a mistake in an object that was given to persist()");
        assertThat(failure(1, (session, rank) -> session.persist("text")))
                .hasMessageStartingWith("persist() failed on rank 0");
    }
}
