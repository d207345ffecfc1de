package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.CommitReport;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.io.StorageFile;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.storage.internal.io.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The power goes at every moment of a commit. */
class PowerLossTest {
    private record Image(String moment, boolean acknowledged, SimulatedDisk disk) {}

    /** Commits once, and returns the disk as each outage would leave it after each operation of each rank. */
    private static List<Image> imagesOfACommit(Scenario scenario, Predicate<Operation> swallowed) {
        SimulatedDisk disk = scenario.disk();
        List<Image> images = new ArrayList<>();
        AtomicBoolean acknowledged = new AtomicBoolean();
        Consumer<Object> capture = moment -> {
            synchronized (disk) {
                for (Outage outage : Outage.assorted(images.size())) {
                    images.add(new Image(outage + " after " + moment, acknowledged.get(), disk.after(outage)));
                }
            }
        };
        Trap camera = new Trap((operation, effect) -> {
            synchronized (disk) {
                if (!swallowed.test(operation)) {
                    effect.run();
                }
                capture.accept(operation);
            }
        });
        Runs.on(Scenario.RANKS, scenario.on(disk).layer(camera).build(), (world, session, field) -> {
            field.load(session);
            CommitReport report = field.commit(session, scenario.newStep, scenario.mode);
            acknowledged.set(true);
            capture.accept("the return on rank " + world.rank());
            assertThat(report.ranks())
                    .anyMatch(rank -> rank.cellBytesSent() > 0)
                    .allMatch(rank -> rank.bytesWritten() > 0);
        });
        return images;
    }

    private static void check(Scenario scenario, Image image) {
        try {
            scenario.assertRestartGives(
                    image.disk(), scenario.newStep, image.acknowledged() ? scenario.newStep : scenario.oldStep);
        } catch (AssertionError e) {
            throw new AssertionError(image.moment() + ": " + e.getMessage(), e);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRestartGivesTheOldStateOrTheNewAndGoesOn(Scenario scenario) {
        List<Image> images = imagesOfACommit(scenario, operation -> false);
        for (Image image : images) {
            check(scenario, image);
            try (Session session = scenario.on(image.disk()).build().openSession()) {
                Field field = Field.in(session);
                long next = field.load(session) + 1;
                field.commit(session, next);
                assertThat(image.disk().files(Scenario.DIRECTORY))
                        .as(image.moment())
                        .isEqualTo(Runs.names(next));
                scenario.assertRestartGives(image.disk().after(Outage.LOSES_ALL), next);
            }
        }
        System.out.println(scenario + ": " + images.size() + " power losses");
    }

    @ParameterizedTest
    @EnumSource
    void withoutAnyOneSyncACommitIsLost(Scenario scenario) {
        List<Operation> syncs = new ArrayList<>();
        imagesOfACommit(
                scenario,
                operation -> operation.isSync() && !scenario.isPrecaution(operation) && !syncs.add(operation));
        // One for each rank and one for the directory; the first commit also syncs the two above that.
        assertThat(syncs).hasSize(scenario.oldStep == Field.FRESH ? 6 : 4);

        for (Operation sync : syncs) {
            List<Image> images = imagesOfACommit(
                    scenario,
                    operation -> operation.is(sync.rank(), sync.kind())
                            && (sync.kind() == Operation.Kind.SYNC
                                    || operation.path().equals(sync.path())));
            Collections.reverse(images);
            assertThatThrownBy(() -> images.forEach(image -> check(scenario, image)), "without %s", sync)
                    .hasMessageContaining("Lost: ");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDirectoryThatSomebodyElseMadeAndNeverSyncedSurvives(boolean hasAFile) throws IOException {
        SimulatedDisk disk = new SimulatedDisk();
        disk.createDirectory(Scenario.DIRECTORY.getParent());
        disk.createDirectory(Scenario.DIRECTORY);
        if (hasAFile) {
            // As if it were copied in: no directory has been synced for it.
            Runs.advance(
                    Scenario.FIRST_COMMIT
                            .on(disk)
                            .layer(new Trap((operation, effect) -> {
                                if (operation.kind() != Operation.Kind.SYNC_DIRECTORY) {
                                    effect.run();
                                }
                            }))
                            .build(),
                    1);
        }
        Runs.advance(Scenario.FIRST_COMMIT.on(disk).build(), 1);
        Scenario.FIRST_COMMIT.assertRestartGives(disk.after(Outage.LOSES_ALL), hasAFile ? 2L : 1L);
    }

    @Test
    void aPinSurvives() {
        SimulatedDisk disk = Scenario.PRUNING_COMMIT.disk();
        SessionFactory cairn = Scenario.PRUNING_COMMIT.on(disk).build();
        cairn.pin(cairn.checkpoints().get(0));
        SimulatedDisk image = disk.after(Outage.LOSES_ALL);
        Runs.advance(Scenario.PRUNING_COMMIT.on(image).build(), 1);
        assertThat(image.files(Scenario.DIRECTORY)).containsAll(Runs.names(1, 2));
    }

    @Test
    void theDiskDropsTearsAndReordersOnlyWhatWasNotSynced() throws IOException {
        SimulatedDisk disk = new SimulatedDisk();
        Path root = Path.of("/");
        Path path = root.resolve("a");
        OpenFile synced = OpenFile.create(disk, path);
        disk.syncDirectory(root);
        byte[] ones = new byte[4096];
        Arrays.fill(ones, (byte) 1);
        OpenFile.toWrite(disk, path).write(ByteBuffer.wrap(ones), 0);
        synced.write(ByteBuffer.wrap(ones), ones.length);
        synced.sync();
        disk.create(root.resolve("b"));
        disk.create(root.resolve("c"));

        Set<String> listings = new HashSet<>();
        Set<String> sectors = new HashSet<>();
        for (long seed : new Random(1).longs(64).toArray()) {
            SimulatedDisk image = disk.after(new Outage(0.5, 0.5, seed));
            ByteBuffer bytes = ByteBuffer.allocate(2 * ones.length);
            assertThat(OpenFile.toRead(image, path).read(bytes, 0)).isTrue();
            assertThat(bytes.array()).endsWith(ones);
            listings.add(String.join("", image.files(root)));
            sectors.add("" + bytes.get(0) + bytes.get(2048));
        }
        assertThat(listings).containsExactlyInAnyOrder("a", "ab", "ac", "abc");
        assertThat(sectors).containsExactlyInAnyOrder("00", "01", "10", "11");
    }

    /** The simulated disk replaces the lowest layer, so it cannot see whether that passes a sync on. Linux refuses these two. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void syncsReachTheOperatingSystem(@TempDir Path folder) throws IOException {
        LocalStorage storage = new LocalStorage();
        try (StorageFile file = storage.openToWrite(Path.of("/dev/null"))) {
            assertThatThrownBy(file::sync).isInstanceOf(IOException.class);
        }
        assertThatThrownBy(() -> storage.syncDirectory(Path.of("/proc"))).isInstanceOf(IOException.class);

        Path directory = folder.resolve("run");
        Queue<Operation> log = new ConcurrentLinkedQueue<>();
        Runs.advance(Runs.in(directory).layer(Trap.recordingTo(log)).build(), 1);
        assertThat(log.stream()
                        .filter(Operation::isSync)
                        .map(operation -> operation.path().toString()))
                .contains(folder.toString(), directory.toString())
                .filteredOn(path -> path.startsWith(directory.resolve(".cairn-").toString()))
                .hasSize(3);
    }
}
