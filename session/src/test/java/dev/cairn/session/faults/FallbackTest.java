package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PostLoad;
import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.Communicator;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.storage.internal.format.Header;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What makes a restart go back to an older checkpoint, and what must not. */
class FallbackTest {
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    private SessionFactory cairn;

    @Checkpointed("extra")
    static final class Extra {
        @Decomposition
        final Block block;

        @FieldArray
        double @Nullable [] late;

        @Attribute
        @Nullable
        String label;

        int loads;

        Extra(Communicator world) {
            block = Block.split(new long[] {30_000}, world);
        }

        @PostLoad
        void count() {
            loads++;
        }
    }

    @BeforeEach
    void commitTwice() {
        cairn = Runs.in(directory)
                .onWarning((rank, message) -> warnings.add(message))
                .build();
        Runs.advance(cairn, 2);
    }

    private Path file(long sequence) {
        return directory.resolve(Runs.name(sequence));
    }

    private Throwable failedLoad() {
        return Runs.same(Runs.failures(3, cairn, (world, session, field) -> session.load()));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 5})
    void aChunkThatOneRankFindsDamagedMakesAllFallBack(int ranks) throws IOException {
        Damage.lastChunk(file(2));
        Runs.on(
                ranks,
                cairn,
                (world, session, field) -> assertThat(field.load(session)).isEqualTo(1));
        assertThat(warnings).singleElement().asString().contains(Runs.name(2), "field/values", "falls back");
    }

    @Test
    void emptyAndForeignFilesArePassedOverButKeepTheirNumbers() throws IOException {
        Files.createFile(file(3));
        Files.writeString(file(7), "not a checkpoint ".repeat(100));
        Runs.on(3, cairn, (world, session, field) -> {
            assertThat(field.load(session)).isEqualTo(2);
            Checkpoint next = field.commit(session, 3).checkpoint();
            assertThat(next.sequence()).isEqualTo(8);
            assertThat(next.parent()).hasValue(2);
        });
        assertThat(warnings).hasSize(2);
    }

    @Test
    void nothingOfTheDamagedCheckpointStays() throws IOException {
        Runs.on(3, cairn, (world, session, field) -> {
            Extra extra = new Extra(world);
            session.persist(extra);
            field.commit(session, 3);
            extra.late = new double[extra.block.arrayLength()];
            Arrays.fill(extra.late, 4);
            extra.label = "of the damaged one";
            field.commit(session, 4);
        });
        Damage.lastChunk(file(4));
        Runs.on(3, cairn, (world, session, field) -> {
            Extra extra = new Extra(world);
            double[] array = new double[extra.block.arrayLength()];
            extra.late = array;
            session.persist(extra);
            assertThat(field.load(session)).isEqualTo(3);
            assertThat(array).containsOnly(0);
            assertThat(extra.label).isNull();
            assertThat(extra.loads).isEqualTo(1);
        });
    }

    @Test
    void theFirstLoadFindsDamageInWhatOnlyALaterOneWants() throws IOException {
        Damage.lastChunk(file(2));
        Runs.on(3, cairn, (world, session, field) -> {
            session.remove(field);
            assertThat(session.load().orElseThrow().sequence()).isEqualTo(1);
            session.persist(field);
            assertThat(field.load(session)).isEqualTo(1);
        });
    }

    @Test
    void ifAllAreDamagedItThrows() throws IOException {
        Damage.lastChunk(file(1));
        Damage.lastChunk(file(2));
        List<Throwable> failures = Runs.failures(3, cairn, (world, session, field) -> {
            try {
                session.load();
            } finally {
                assertThat(field.values).containsOnly(0);
                assertThat(field.step).isEqualTo(Field.FRESH);
                assertThat(session.restoredFrom()).isEmpty();
            }
        });
        assertThat(Runs.same(failures))
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContainingAll(Runs.name(1), Runs.name(2));
        assertThat(warnings).singleElement().asString().contains(Runs.name(2));
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1, 2));
    }

    @Test
    void aChosenCheckpointHasNoFallback() throws IOException {
        Checkpoint chosen = cairn.checkpoints().get(1);
        Damage.lastChunk(file(2));
        assertThat(Runs.same(Runs.failures(3, cairn, (world, session, field) -> session.load(chosen))))
                .isInstanceOf(DamagedCheckpointException.class);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aNewerFormatIsTooNewAndNotDamage() throws IOException {
        Damage.raiseVersion(file(2));
        assertThat(failedLoad())
                .isInstanceOf(FormatTooNewException.class)
                .hasMessageContaining("version " + (Header.VERSION + 1));
        assertThatThrownBy(() -> Cairn.open(file(2))).isInstanceOf(FormatTooNewException.class);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aCheckpointThatDoesNotFitIsNoReasonToFallBack() {
        try (Session session = cairn.openSession()) {
            session.begin();
            session.write("other", Rows.of(1), new int[1]);
            session.commit();
        }
        assertThat(failedLoad()).isInstanceOf(SchemaException.class);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aLinkToAnArchiveThatIsOfflineIsNoReasonToFallBack() throws IOException {
        Files.createSymbolicLink(file(3), directory.resolve("offline"));
        assertThat(failedLoad()).isInstanceOf(StorageException.class).hasMessageContaining(Runs.name(3));
    }

    @Test
    void aRestartKeepsItsCheckpointEvenIfItIsDeleted() {
        Runs.on(3, cairn, (world, session, field) -> {
            session.remove(field);
            session.load();
            if (world.rank() == 0) {
                Files.delete(file(2));
            }
            session.persist(field);
            assertThat(field.load(session)).isEqualTo(2);
        });
    }

    @Test
    void aLoadChangesNothingButItsOwnProbe() throws IOException {
        Damage.lastChunk(file(2));
        Files.createFile(directory.resolve(".cairn-" + "0".repeat(32) + ".tmp"));
        List<String> before = Runs.files(directory);
        Queue<Operation> log = new ConcurrentLinkedQueue<>();
        SessionFactory watched =
                Runs.in(directory).keepLast(1).layer(Trap.recordingTo(log)).build();
        Runs.advance(watched, 0);
        assertThat(watched.checkpoints()).hasSize(2);
        assertThat(Runs.files(directory)).isEqualTo(before);
        assertThat(log.stream().filter(operation -> !operation.isProbe()).map(Operation::kind))
                .containsOnly(Kind.LIST, Kind.OPEN_TO_READ, Kind.READ, Kind.SIZE, Kind.CLOSE);
    }
}
