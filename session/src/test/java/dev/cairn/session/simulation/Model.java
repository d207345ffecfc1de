package dev.cairn.session.simulation;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointNames;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.SessionFactory;
import dev.cairn.session.Cairn;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.storage.internal.bucket.Buckets;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.FileNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What one directory must hold, and what a load from it may give. Its checks throw. */
final class Model {
    final Settings settings;
    final Layout.Sizes sizes;
    /** That of the present job. */
    SessionFactory factory;

    private final Disk disk;
    private final Bucket bucket;
    private final SessionFactory inspector;
    private final List<Attempt> attempts = new ArrayList<>();

    /** The checkpoints that were there when the present job began, oldest first. */
    private List<Attempt> present = List.of();

    /** The files that were then neither checkpoints nor pins. */
    private List<Path> leftovers = List.of();

    private final Set<Path> pins = new HashSet<>();

    /** A job has gone back, or may have lost track of its ancestors, so retention may leave more than it is told to. */
    boolean branched;

    Model(Settings settings, Layout.Sizes sizes, Disk disk, Bucket bucket) {
        this.bucket = bucket;
        this.settings = settings;
        this.sizes = sizes;
        this.disk = disk;

        inspector = (settings.inBucket()
                        ? Cairn.builder().location(settings.location()).objectStore(new Buckets(bucket))
                        : Cairn.builder().directory(settings.directory()).layer((below, rank) -> disk))
                .build();
    }

    /** Where a file or an object lies on the disk. */
    private static Path fileOf(Checkpoint checkpoint) {
        Path address = CheckpointInfo.addressOf(checkpoint);
        return address instanceof ObjectPath object ? Bucket.fileOf(object) : address;
    }

    Attempt newAttempt(Layout layout) {
        attempts.add(new Attempt(attempts.size() + 1, layout));
        return attempts.get(attempts.size() - 1);
    }

    List<Attempt> present() {
        return present;
    }

    /** The commit that a checkpoint says it is, which must not have failed for certain. */
    Attempt attemptOf(Checkpoint checkpoint) {
        Attempt attempt = attempts.get(Integer.parseInt(checkpoint.tags().get(State.TAG)) - 1);
        if (attempt.definiteFailure != null) {
            throw new AssertionError(checkpoint + " exists although its commit failed", attempt.definiteFailure);
        }
        attempt.checkpoint = checkpoint;
        return attempt;
    }

    /** From the moment that one rank hears of success, the checkpoint must be whole in what has been synced. */
    void acknowledge(Attempt attempt, Checkpoint checkpoint) {
        require(attemptOf(checkpoint) == attempt, () -> attempt + " returned another commit's checkpoint");
        if (!attempt.acknowledged) {
            attempt.acknowledged = true;
            checkStored(
                    attempt, disk.synced(), "is acknowledged, but would not survive a power loss as it was written");
        }
    }

    void fail(Attempt attempt, Throwable definiteFailure) {
        attempt.definiteFailure = definiteFailure;
        if (attempt.checkpoint != null) {
            throw new AssertionError(attempt + " succeeded on one rank and failed on another", definiteFailure);
        }
    }

    private static void checkStored(Attempt attempt, Disk view, String otherwise) {
        try (CheckpointReader reader = Cairn.open(fileOf(attempt.checkpoint), (below, rank) -> view)) {
            State.checkStored(attempt, reader);
        } catch (CairnException | AssertionError e) {
            throw new AssertionError(attempt + " " + otherwise + ": " + e.getMessage(), e);
        }
    }

    /**
     * The oldest checkpoint that a restart may take: the newest that is not damaged. Null if there is none, or if the
     * damaged ones descend from another, since damage may also hide which that is.
     */
    Attempt oldestForRestart() {
        for (int i = present.size() - 1; i >= 0; i--) {
            Attempt attempt = present.get(i);
            if (!attempt.damaged) {
                return attempt;
            }
            if (i > 0
                    && attempt.checkpoint.parent().orElse(0)
                            != present.get(i - 1).checkpoint.sequence()) {
                break;
            }
        }
        return null;
    }

    /** Looks at the directory after a job or a power loss. Returns the leftovers that are new. */
    List<Path> inspect() {
        List<Path> files = Stream.concat(
                        disk.files(settings.directory()).stream(), bucket.uploadsIn(settings.directory()).stream())
                .toList();
        Map<Integer, Attempt> found = new TreeMap<>();
        present.stream()
                .filter(attempt -> attempt.damaged && files.contains(fileOf(attempt.checkpoint)))
                .forEach(attempt -> found.put(attempt.number, attempt));
        for (Checkpoint checkpoint : inspector.checkpoints()) {
            Attempt attempt = attemptOf(checkpoint);
            found.put(attempt.number, attempt);
            if (!attempt.acknowledged && !attempt.damaged) {
                checkStored(attempt, disk, "is visible, but not whole");
            } else if (!attempt.damaged) {
                // A removal that was cut short must not leave a top file without its parts.
                Cairn.open(fileOf(checkpoint), (below, rank) -> disk).close();
            }
        }
        present = List.copyOf(found.values());
        attempts.stream()
                .filter(attempt -> attempt.acknowledged && !present.contains(attempt))
                .forEach(attempt -> require(hasExpired(attempt), () -> attempt + " was acknowledged and is lost"));
        if (!branched) {
            present.forEach(attempt -> require(!hasExpired(attempt), () -> "Retention has left " + attempt));
        }
        checkSharing();
        List<Path> before = leftovers;
        leftovers = files.stream()
                .filter(file -> !pins.contains(file))
                .filter(file -> present.stream()
                        .noneMatch(attempt -> fileOf(attempt.checkpoint).equals(file)
                                || folderOf(attempt).equals(file)))
                .toList();
        leftovers.forEach(file -> require(
                file.getFileName().toString().startsWith(".") || isMarked(file, files),
                () -> file + " is visible, but no checkpoint"));
        return leftovers.stream().filter(file -> !before.contains(file)).toList();
    }

    /** A folder of parts may be without its top file only while a hidden file with its id marks it as a leftover. */
    private static boolean isMarked(Path folder, List<Path> files) {
        String[] name = folder.getFileName().toString().split("\\.parts-");
        return name.length == 2
                && files.stream()
                        .anyMatch(file ->
                                file.getFileName().toString().matches("\\.cairn-.*" + name[1] + "(-old)?\\.tmp"));
    }

    private static Path folderOf(Attempt attempt) {
        Checkpoint checkpoint = attempt.checkpoint;
        return fileOf(checkpoint).resolveSibling(FileNames.parts(checkpoint.sequence(), checkpoint.id()));
    }

    /** The top file, and then the parts. */
    List<Path> filesOf(Attempt attempt) {
        return Stream.concat(Stream.of(fileOf(attempt.checkpoint)), disk.files(folderOf(attempt)).stream())
                .toList();
    }

    /** The checkpoints that have a file, under any name. */
    List<Attempt> sharersOf(Path file) {
        return present.stream()
                .filter(attempt -> filesOf(attempt).stream().anyMatch(own -> disk.isSameFile(own, file)))
                .toList();
    }

    private void checkSharing() {
        for (Attempt attempt : settings.keepLast() == 1 ? List.<Attempt>of() : present) {
            for (Path file : filesOf(attempt)) {
                require(
                        sharersOf(file).stream()
                                .noneMatch(other -> other.checkpoint.sequence()
                                        == attempt.checkpoint.parent().orElse(0)),
                        () -> attempt + " shares " + file + " with its parent");
            }
        }
    }

    List<Path> leftovers() {
        return leftovers;
    }

    /** A checkpoint may go only once those that retention keeps in its place would survive a power loss. */
    boolean mayDelete(Path file) {
        long sequence = CheckpointNames.sequenceOf(file).orElse(0);
        return sequence == 0
                || !file.startsWith(settings.directory())
                || disk.synced().files(settings.directory()).stream()
                                .filter(other ->
                                        CheckpointNames.sequenceOf(other).orElse(0) > sequence)
                                .count()
                        >= settings.keepLast();
    }

    private boolean hasExpired(Attempt attempt) {
        return settings.keepLast() > 0
                && !attempt.pinned
                && (settings.keepEvery() == 0 || attempt.checkpoint.sequence() % settings.keepEvery() != 0)
                && present.stream()
                                .filter(other -> other.number > attempt.number)
                                .count()
                        >= settings.keepLast();
    }

    void pin(Attempt attempt) {
        List<Path> before = disk.files(settings.directory());
        inspector.pin(attempt.checkpoint);
        attempt.pinned = true;
        disk.files(settings.directory()).stream()
                .filter(file -> !before.contains(file))
                .forEach(pins::add);
    }

    private static void require(boolean holds, Supplier<String> rule) {
        if (!holds) {
            throw new AssertionError(rule.get());
        }
    }
}
