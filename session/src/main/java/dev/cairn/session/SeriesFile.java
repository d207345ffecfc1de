package dev.cairn.session;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.LimitException;
import dev.cairn.api.internal.Names;
import dev.cairn.storage.internal.series.Frame;
import dev.cairn.storage.internal.series.History;
import dev.cairn.storage.internal.series.SeriesEncoder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Builds a small HDF5 file that shows the arrays of many checkpoints with a leading time axis. Its datasets are virtual:
 * they name the checkpoints, and copy no data. All calls are local, and for one thread at a time.
 *
 * <p>Where a checkpoint lacks an array, or is deleted later, a floating type reads as NaN, {@code char} as 65535, and any
 * other type as its lowest value. Booleans are shown as bytes, for that purpose. The root has the datasets {@code time} and
 * {@code sequence}; underscores are appended to either name if an array or a group has it.
 */
public final class SeriesFile {
    /** The checkpoints in one series. HDF5 needs about 20 KB of memory for each when it reads an array. */
    public static final int MAX_CHECKPOINTS = 10_000;

    /** The arrays of all checkpoints together. */
    public static final int MAX_MAPPINGS = 250_000;

    private static final int MAX_FILE_NAME_BYTES = 4096;

    private final NavigableMap<Double, Frame> frames = new TreeMap<>();
    private final NavigableMap<String, History> histories = new TreeMap<>();
    private int mappings;

    /** Starts a series of no checkpoints. */
    public SeriesFile() {}

    /**
     * Adds a checkpoint, in any order. The first one that has an array gives its units and the names of its axes. A call
     * that throws adds nothing.
     *
     * @param checkpoint may be closed after the call
     * @param file its path from the directory in which the series will lie
     * @param time finite, and not that of another checkpoint
     * @param arrays the paths of those of its arrays that the series is to show
     * @throws LimitException past {@link #MAX_CHECKPOINTS} or {@link #MAX_MAPPINGS}
     */
    public void add(CheckpointReader checkpoint, String file, double time, Collection<String> arrays) {
        Frame frame = new Frame(
                Names.text(file, MAX_FILE_NAME_BYTES, "The file name"),
                checkpoint.checkpoint().sequence(),
                time);
        if (!Double.isFinite(time) || frames.containsKey(time)) {
            throw new IllegalArgumentException("The time of " + Names.quote(file) + " is " + time
                    + ". Give each checkpoint a finite time of its own");
        }
        if (frames.size() == MAX_CHECKPOINTS || arrays.size() > MAX_MAPPINGS - mappings) {
            throw new LimitException("A series holds at most " + MAX_CHECKPOINTS + " checkpoints, with " + MAX_MAPPINGS
                    + " arrays in all. Choose fewer checkpoints or fewer arrays");
        }
        List<History> seen = arrays.stream()
                .map(Names::path)
                .distinct()
                .map(path -> new History(path, checkpoint))
                .toList();
        frames.put(time, frame);
        mappings += seen.size();
        seen.forEach(
                array -> histories.computeIfAbsent(array.path(), path -> array).add(frame, array));
    }

    /** The paths of the arrays that the file shows, sorted. */
    public List<String> arrays() {
        return shown().stream().map(History::path).toList();
    }

    /** The arrays that differ too much between checkpoints to be one dataset, each with the reason, sorted by path. */
    public Map<String, String> leftOut() {
        Map<String, String> reasons = new TreeMap<>();
        histories.forEach((path, array) -> obstacle(array).ifPresent(reason -> reasons.put(path, reason)));
        return Collections.unmodifiableMap(reasons);
    }

    /** Writes the whole file, and leaves the stream open. */
    public void writeTo(OutputStream out) throws IOException {
        if (frames.isEmpty()) {
            throw new IllegalStateException("A series needs a checkpoint. Add one first");
        }
        new SeriesEncoder(List.copyOf(frames.values()), shown()).writeTo(out);
    }

    private List<History> shown() {
        return histories.values().stream()
                .filter(array -> obstacle(array).isEmpty())
                .toList();
    }

    private Optional<String> obstacle(History array) {
        String below = array.path() + "/";
        String next = histories.ceilingKey(below);
        return next != null && next.startsWith(below)
                ? Optional.of("it is a group in another checkpoint")
                : array.change();
    }
}
