package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.faults.Operation.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every operation of a commit and of a load fails in turn, on every rank. */
@Tag("slow")
class IoFailureTest {
    @ParameterizedTest
    @EnumSource
    void aCommitEndsAlikeOnAllRanksAndCanBeRetried(Scenario scenario) {
        SimulatedDisk start = scenario.disk();
        List<Operation> struck =
                Fault.atEveryOperation(Scenario.RANKS, fault -> commit(scenario, start.after(Outage.LOSES_ALL), fault));

        assertThat(struck.stream()
                        .filter(operation -> operation.kind() == Kind.SYNC)
                        .map(Operation::rank))
                .containsOnly(0, 1, 2);
        assertThat(struck.stream().map(Operation::kind))
                .contains(Kind.CREATE, Kind.LIST, Kind.WRITE, Kind.CLOSE, Kind.LINK, Kind.DELETE, Kind.SYNC_DIRECTORY);
        System.out.println(scenario + ": " + struck.size() + " failures");
    }

    private static void commit(Scenario scenario, SimulatedDisk disk, Fault fault) {
        List<String> warnings = new CopyOnWriteArrayList<>();
        SessionFactory cairn = scenario.on(disk)
                .layer(new Trap(fault))
                .onWarning((rank, message) -> warnings.add(message))
                .build();
        List<String> before = disk.files(Scenario.DIRECTORY);
        Throwable[] thrown = new Throwable[Scenario.RANKS];
        long retried = scenario.newStep + 1;
        Runs.on(Scenario.RANKS, cairn, (world, session, field) -> {
            field.load(session);
            fault.during(
                    world,
                    () -> thrown[world.rank()] =
                            catchThrowable(() -> field.commit(session, scenario.newStep, scenario.mode)));
            world.barrier();
            if (world.rank() == 0) {
                List<String> files = disk.files(Scenario.DIRECTORY);
                if (Stream.of(thrown).allMatch(Objects::isNull)) {
                    assertMayBeIgnored(scenario, fault);
                    assertThat(files)
                            .contains(Runs.name(scenario.newStep))
                            .hasSizeLessThanOrEqualTo(1 + warnings.size());
                    assertEveryRestartGives(scenario, disk, scenario.newStep);
                } else if (Runs.same(Arrays.asList(thrown)) instanceof OutcomeUnknownException) {
                    assertThat(fault.struck().orElseThrow().kind()).isIn(Kind.SYNC_DIRECTORY, Kind.OPEN_TO_READ);
                    assertThat(files).containsAll(before);
                    assertEveryRestartGives(scenario, disk, scenario.oldStep, scenario.newStep);
                } else {
                    assertNamesTheFault(thrown[0], fault);
                    assertThat(files).isEqualTo(before);
                    assertEveryRestartGives(scenario, disk, scenario.oldStep);
                }
            }
            world.barrier();
            Checkpoint checkpoint =
                    field.commit(session, retried, scenario.mode).checkpoint();
            assertThat(disk.files(Scenario.DIRECTORY)).isEqualTo(Runs.names(checkpoint.sequence()));
            assertThat(checkpoint.parent().orElse(0)).isLessThan(checkpoint.sequence());
        });
        scenario.assertRestartGives(disk.after(Outage.LOSES_ALL), retried);
    }

    private static void assertMayBeIgnored(Scenario scenario, Fault fault) {
        fault.struck().filter(operation -> !scenario.isPrecaution(operation)).ifPresent(operation -> {
            assertThat(operation.kind()).isNotIn(Kind.WRITE, Kind.SYNC, Kind.SYNC_DIRECTORY);
            assertThat(operation.kind() == Kind.CLOSE && Runs.isHidden(operation.name()))
                    .isFalse();
        });
    }

    private static void assertNamesTheFault(Throwable failure, Fault fault) {
        assertThat(failure)
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("rank " + fault.struck().orElseThrow().rank(), Fault.REASON, "/");
    }

    private static void assertEveryRestartGives(Scenario scenario, SimulatedDisk disk, Long... steps) {
        scenario.assertRestartGives(disk, steps);
        Outage.assorted(1).forEach(outage -> scenario.assertRestartGives(disk.after(outage), steps));
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "DEFLATE"})
    void aLoadNeverFallsBackAndNeverStartsAfresh(Mode mode) {
        SimulatedDisk disk = new SimulatedDisk();
        Runs.advance(mode.on(Runs.in(Scenario.DIRECTORY)).layer(disk).build(), 2);
        List<Operation> struck = Fault.atEveryOperation(Scenario.RANKS, fault -> {
            List<String> warnings = new CopyOnWriteArrayList<>();
            SessionFactory cairn = Runs.in(Scenario.DIRECTORY)
                    .layer(disk)
                    .layer(new Trap(fault))
                    .allow(Slip.REPEATED_LOAD)
                    .allow(Slip.UNUSABLE_DIRECTORY)
                    .onWarning((rank, message) -> warnings.add(message))
                    .build();
            Throwable[] thrown = new Throwable[Scenario.RANKS];
            Runs.on(Scenario.RANKS, cairn, (world, session, field) -> {
                fault.during(world, () -> thrown[world.rank()] = catchThrowable(session::load));
                assertThat(field.load(session)).isEqualTo(2);
            });
            // The directories above are listed only to refresh a cache.
            if (fault.struck()
                    .filter(operation -> operation.path().startsWith(Scenario.DIRECTORY))
                    .isPresent()) {
                assertNamesTheFault(Runs.same(Arrays.asList(thrown)), fault);
            } else {
                assertThat(thrown).containsOnlyNulls();
            }
            assertThat(warnings).isEmpty();
        });
        assertThat(struck.stream()
                        .filter(operation -> operation.kind() == Kind.READ)
                        .map(Operation::rank))
                .containsOnly(0, 1, 2);
        System.out.println("Load: " + struck.size() + " failures");
    }

    @Test
    void aDirectoryThatCannotBeListedIsNotTakenForEmpty() {
        SessionFactory cairn = Runs.in(Scenario.DIRECTORY)
                .layer(new SimulatedDisk())
                .layer(Trap.before(operation -> operation.kind() == Kind.LIST, Trap.failing(Fault.REASON)))
                .build();
        Throwable[] thrown = new Throwable[Scenario.RANKS];
        Ranks.threads(Scenario.RANKS, world -> thrown[world.rank()] = catchThrowable(() -> cairn.openSession(world)));
        assertThat(Runs.same(Arrays.asList(thrown))).isInstanceOf(StorageException.class);
        assertThatThrownBy(cairn::checkpoints).isInstanceOf(StorageException.class);
    }
}
