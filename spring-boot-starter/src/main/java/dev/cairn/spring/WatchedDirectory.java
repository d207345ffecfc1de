package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.spring.CairnProperties.Existing;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is known of one watched directory and its runs. A checkpoint is known by its path and its time of commit, so a
 * number that is used again is new, and a file that is touched, or is away for a while, is not. Nor is a file that
 * has been seen under another path. For one thread at a time.
 */
final class WatchedDirectory {
    private static final Logger LOG = LoggerFactory.getLogger("dev.cairn");
    /** The most looks from one try of an unreadable file to the next. */
    static final int LONGEST_GAP = 256;

    private final RunPlace root;
    private final boolean verify;
    private final OwnCheckpoints own;
    /** Shared by all watched directories, which may overlap. */
    private final RecentSet<Identity> seen;
    /** In the order in which they were last seen. */
    private final Map<RunPlace.Candidate, Known> files = new LinkedHashMap<>(16, 0.75f, true);

    private final Set<RunPlace> unlistable = new HashSet<>();
    private int mostFiles;

    /** A checkpoint under any of its paths. The file's key alone would not do, as a new file may get it. */
    record Identity(@Nullable Object fileKey, long sequence, Instant committedAt) {
        static Identity of(RunPlace.Stamp stamp, Checkpoint checkpoint) {
            return new Identity(stamp.key(), checkpoint.sequence(), checkpoint.committedAt());
        }
    }

    private static final class Known {
        RunPlace.@Nullable Stamp stamp;

        @Nullable
        Instant committedAt;

        boolean settled;
        /** The looks since the stamp changed. */
        long looks;
    }

    WatchedDirectory(RunPlace root, boolean verify, OwnCheckpoints own, RecentSet<Identity> seen) {
        this.root = root;

        this.verify = verify;
        this.own = own;
        this.seen = seen;
    }

    /** Notes the checkpoints that are there now and shall have no event. */
    void passOver(Existing announced) {
        if (announced == Existing.ALL) {
            return;
        }
        list().forEach((run, checkpoints) -> {
            boolean spareOne = announced == Existing.NEWEST;
            for (int i = checkpoints.size() - 1; i >= 0; i--) {
                RunPlace.Candidate file = checkpoints.get(i);
                Checkpoint checkpoint = inspect(file, false);
                if (checkpoint != null && spareOne) {
                    Known spared = Objects.requireNonNull(files.remove(file));
                    seen.remove(Identity.of(Objects.requireNonNull(spared.stamp), checkpoint));
                    spareOne = false;
                }
            }
        });
    }

    /** Reports each new checkpoint, oldest first within a run, for as long as {@code wanted} holds. */
    void poll(Consumer<CheckpointAppearedEvent> report, BooleanSupplier wanted) {
        Map<String, List<RunPlace.Candidate>> runs = list();
        runs.forEach((run, checkpoints) -> {
            for (RunPlace.Candidate file : checkpoints) {
                Checkpoint checkpoint = wanted.getAsBoolean() ? inspect(file, verify) : null;
                if (checkpoint != null) {
                    report.accept(root.eventFor(run, checkpoint));
                }
            }
        });
        mostFiles =
                Math.max(mostFiles, runs.values().stream().mapToInt(List::size).sum());
        while (files.size() - mostFiles > RecentSet.REMEMBERED) {
            files.remove(files.keySet().iterator().next());
        }
    }

    private Map<String, List<RunPlace.Candidate>> list() {
        RunPlace.Contents top = list(root);
        Map<String, List<RunPlace.Candidate>> runs = new LinkedHashMap<>();
        runs.put("", top.checkpoints());
        top.runs().forEach((name, run) -> runs.put(name, list(run).checkpoints()));
        return runs;
    }

    private RunPlace.Contents list(RunPlace directory) {
        try {
            RunPlace.Contents listing = directory.list();
            unlistable.remove(directory);
            return listing;
        } catch (IOException e) {
            if (unlistable.add(directory)) {
                LOG.warn(
                        "Cannot list the watched directory {} ({}); the watcher keeps trying", directory, e.toString());
            }
            return new RunPlace.Contents(List.of(), Map.of());
        }
    }

    /** The checkpoint in a file, if it is sound, another's, and not yet known. */
    private @Nullable Checkpoint inspect(RunPlace.Candidate file, boolean everyChecksum) {
        RunPlace.Stamp stamp;
        try {
            stamp = file.stamp();
        } catch (IOException e) {
            LOG.debug("{} went away after it was listed", file, e);
            return null;
        }
        Known known = files.computeIfAbsent(file, key -> new Known());
        if (!stamp.equals(known.stamp)) {
            known.stamp = stamp;
            known.settled = false;
            known.looks = 0;
        }
        // A client's cache can make a sound file look damaged, so it is tried again, at growing intervals.
        if (known.settled || (Long.bitCount(++known.looks) != 1 && known.looks % LONGEST_GAP != 0)) {
            return null;
        }
        try (CheckpointReader reader = file.open()) {
            Checkpoint checkpoint = reader.checkpoint();
            Identity identity = Identity.of(stamp, checkpoint);
            boolean isNew = !checkpoint.committedAt().equals(known.committedAt)
                    && !seen.contains(identity)
                    && !own.contains(checkpoint);
            if (isNew && everyChecksum) {
                reader.verify();
            }
            known.committedAt = checkpoint.committedAt();
            known.settled = true;
            seen.add(identity);
            return isNew ? checkpoint : null;
        } catch (RuntimeException e) {
            // The first failure may be no more than a copy in progress, or retention.
            if (known.looks == 2) {
                LOG.warn("{} gets no event until it can be read: {}", file, e.getMessage());
            }
            return null;
        }
    }
}
