package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.session.Cairn;
import java.nio.file.Path;

/** A commit on three ranks and a {@link SimulatedDisk}, and what must be true before and after it. */
enum Scenario {
    FIRST_COMMIT(0, true, Mode.PLAIN),
    FIRST_COMMIT_WITHOUT_LINKS(0, false, Mode.PLAIN),
    PRUNING_COMMIT(1, true, Mode.PLAIN),
    PRUNING_COMMIT_WITHOUT_LINKS(1, false, Mode.PLAIN),
    ASYNC_PRUNING_COMMIT(1, true, Mode.ASYNC),
    DEFLATED_FIRST_COMMIT(0, true, Mode.DEFLATE),
    ASYNC_ZSTD_PRUNING_COMMIT(1, true, Mode.ASYNC_ZSTD);

    static final int RANKS = 3;
    static final Path DIRECTORY = Path.of("/simulated/run");

    final long oldStep;
    final long newStep;
    final Mode mode;
    private final boolean links;

    Scenario(long oldStep, boolean links, Mode mode) {
        this.mode = mode;
        this.oldStep = oldStep;
        this.newStep = oldStep + 1;
        this.links = links;
    }

    /** A session syncs the directories above its own in case they are new, which here they are only at first. */
    boolean isPrecaution(Operation operation) {
        return oldStep > Field.FRESH
                && operation.kind() == Operation.Kind.SYNC_DIRECTORY
                && !operation.path().equals(DIRECTORY);
    }

    SimulatedDisk disk() {
        SimulatedDisk disk = new SimulatedDisk();
        if (oldStep > Field.FRESH) {
            Runs.advance(on(disk).build(), (int) oldStep);
        }
        return disk;
    }

    /** Only one checkpoint is kept, so deleting it too early leaves nothing. */
    Cairn.Builder on(SimulatedDisk disk) {
        Cairn.Builder builder = mode.on(Runs.in(DIRECTORY)).keepLast(1).layer(disk);
        return links ? builder : builder.layer(Trap.noHardLinks());
    }

    /** Checks that every visible file is whole and that a restart gives one of these steps, with no fallback. */
    void assertRestartGives(SimulatedDisk disk, Long... steps) {
        long newest = Field.FRESH;
        for (String name : disk.files(DIRECTORY)) {
            if (!Runs.isHidden(name)) {
                try {
                    newest = Field.stepIn(Cairn.open(DIRECTORY.resolve(name), disk));
                } catch (DamagedCheckpointException e) {
                    throw new AssertionError("Lost: a partial file is visible", e);
                }
            }
        }
        assertThat(Runs.restart(on(disk).build()))
                .as("Lost: the step after a restart")
                .isIn((Object[]) steps)
                .isEqualTo(newest);
    }
}
