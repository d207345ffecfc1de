package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A job learns at its start whether it can commit. */
class ProbeTest {
    @TempDir
    Path directory;

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    private Cairn.Builder builder() {
        return Runs.in(directory).onWarning((rank, message) -> warnings.add(message));
    }

    static Stream<Arguments> defects() {
        return Stream.of(
                Arguments.of("Function not implemented", (Predicate<Operation>)
                        each -> each.kind() == Kind.LINK || each.kind() == Kind.RENAME),
                Arguments.of("Disk quota exceeded", (Predicate<Operation>) each -> each.kind() == Kind.WRITE),
                Arguments.of("Read-only file system", (Predicate<Operation>) each -> each.is(2, Kind.OPEN_TO_WRITE)));
    }

    @ParameterizedTest
    @MethodSource("defects")
    void aLoadWarnsOnceOrIsRefusedOrIsAllowed(String reason, Predicate<Operation> failing) {
        Runs.advance(builder().build(), 1);
        Trap defect = Trap.before(failing, Trap.failing(reason));

        Runs.on(3, builder().layer(defect).build(), (world, session, field) -> {
            assertThat(field.load(session)).isEqualTo(1);
            session.reload();
            assertThatThrownBy(() -> field.commit(session, 2))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining(reason);
        });
        assertThat(warnings).singleElement().asString().contains(reason, "UNUSABLE_DIRECTORY");
        assertThat(Runs.same(Runs.failures(
                        3, builder().layer(defect).strict().build(), (world, session, field) -> session.load())))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining(reason);
        Runs.on(
                3,
                builder().layer(defect).strict().allow(Slip.UNUSABLE_DIRECTORY).build(),
                (world, session, field) -> session.load());
        assertThat(warnings).hasSize(1);
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1));
    }

    @Test
    void aReadOnlyDirectoryLoadsEvenStrictlyButIsNoPlaceToStart() {
        SessionFactory cairn = builder()
                .strict()
                .layer(Trap.before(
                        each -> each.kind() == Kind.CREATE || each.kind() == Kind.DELETE,
                        Trap.failing("Read-only file system")))
                .build();
        assertThatThrownBy(() -> Runs.restart(cairn))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("Read-only");

        Runs.advance(builder().build(), 1);
        assertThat(Runs.restart(cairn)).isEqualTo(1);
        assertThat(warnings).singleElement().asString().contains("can load but not commit");
    }

    @Test
    void itRunsOnceAndLeavesAWritersFileAlone() throws IOException {
        Path live = Files.createFile(directory.resolve(".cairn-" + "1".repeat(32) + ".tmp"));
        Files.createFile(directory.resolve(".cairn-probe-" + "2".repeat(32)));
        Queue<Operation> log = new ConcurrentLinkedQueue<>();

        Runs.on(3, builder().strict().layer(Trap.recordingTo(log)).build(), (world, session, field) -> {
            session.load();
            assertThat(live).exists();
            world.barrier();
            field.commit(session, 1);
            field.commit(session, 2);
        });

        assertThat(log)
                .filteredOn(each -> each.kind() == Kind.CREATE && each.isProbe())
                .hasSize(1);
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1, 2));
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"LINK", "OPEN_TO_WRITE"})
    void aProbeThatAnotherJobRemovesIsTriedAgain(Kind moment) {
        Runs.advance(builder().build(), 1);
        Trap otherJob = Trap.before(
                Trap.first(each -> each.kind() == moment && each.isProbe()),
                () -> Runs.advance(builder().build(), 1));

        Runs.on(
                2,
                builder().strict().layer(otherJob).build(),
                (world, session, field) -> assertThat(field.load(session)).isEqualTo(2));

        assertThat(warnings).isEmpty();
    }
}
