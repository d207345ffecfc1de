package dev.cairn.cli.series;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.LimitException;
import dev.cairn.api.StorageException;
import dev.cairn.cli.support.Bar;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Text;
import dev.cairn.session.Cairn;
import dev.cairn.session.SeriesFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/** Opens each checkpoint once, and gathers what both files need. */
final class Survey {
    private final Terminal terminal;
    private final TimeSource timeSource;
    private final ArrayFilter filter;
    private final String wayToRun;
    private final boolean verify;
    private final SeriesFile series = new SeriesFile();
    private final Fields fields;
    private final Deque<Step> steps = new ArrayDeque<>();
    private final List<Long> timeless = new ArrayList<>();
    private final List<Long> superseded = new ArrayList<>();
    private int exit = Exit.FINE;

    /** The way to the run is what precedes a checkpoint's name in its path from the series. */
    Survey(
            Terminal terminal,
            TimeSource timeSource,
            ArrayFilter filter,
            Fields fields,
            String wayToRun,
            boolean verify) {
        this.fields = fields;
        this.terminal = terminal;
        this.timeSource = timeSource;
        this.filter = filter;
        this.wayToRun = wayToRun;
        this.verify = verify;
    }

    /** Goes from the newest to the oldest, so that where a run went back in time, its last attempt counts. */
    void take(List<Path> oldestFirst) {
        for (int i = oldestFirst.size() - 1; i >= 0; i--) {
            Path file = oldestFirst.get(i);
            try (CheckpointReader checkpoint = Cairn.open(file)) {
                if (!checkpoint.isCheckpoint()) {
                    throw new DamagedCheckpointException(file + " is a plain HDF5 file under the name of a checkpoint");
                }
                add(checkpoint, file);
            } catch (DamagedCheckpointException e) {
                terminal.warn(Text.message(e) + ". It is left out of the series");
                exit = Exit.FOUND;
            } catch (FormatTooNewException e) {
                terminal.warn(Text.message(e) + ". It is left out of the series");
                exit = exit == Exit.FOUND ? exit : Exit.FAILED;
            } catch (StorageException e) {
                if (!Files.notExists(file)) {
                    throw e;
                }
                terminal.warn(file + " was deleted a moment ago. It is left out of the series");
            }
        }
        if (steps.isEmpty()) {
            throw new CommandFailure(
                    timeless.isEmpty()
                            ? "No checkpoint can be read. See 'cairn verify'"
                            : "No checkpoint has a finite number in " + timeSource
                                    + ". 'cairn show' lists the attributes and tags");
        }
        filter.requireMatches();
        warnOf(timeless, "no finite number in " + timeSource);
        warnOf(superseded, "a later checkpoint has the same or a lower " + timeSource);
    }

    private void add(CheckpointReader checkpoint, Path file) {
        long sequence = checkpoint.checkpoint().sequence();
        OptionalDouble time = timeSource.of(checkpoint);
        if (time.isEmpty()) {
            timeless.add(sequence);
        } else if (!steps.isEmpty() && time.getAsDouble() >= steps.getFirst().time()) {
            superseded.add(sequence);
        } else {
            if (verify) {
                try (Bar bar = terminal.progress(String.valueOf(file.getFileName()))) {
                    checkpoint.verify(progress -> bar.update(progress.bytesDone(), progress.bytesTotal()));
                }
            }
            String name = wayToRun + file.getFileName();
            List<String> arrays = filter.apply(checkpoint.arrays());
            try {
                series.add(checkpoint, name, time.getAsDouble(), arrays);
            } catch (LimitException e) {
                throw new CommandFailure(e.getMessage() + ", with --every or --only", e);
            }
            steps.addFirst(new Step(name, sequence, time.getAsDouble(), fields.of(checkpoint, name, arrays)));
        }
    }

    private void warnOf(List<Long> sequences, String reason) {
        if (!sequences.isEmpty()) {
            terminal.warn((sequences.size() == 1 ? "Checkpoint " : "Checkpoints ")
                    + sequences.stream().sorted().map(String::valueOf).collect(Collectors.joining(", ")) + " left out: "
                    + reason);
        }
    }

    /** As for {@code verify}: damage counts before a checkpoint that is too new. */
    int exit() {
        return exit;
    }

    SeriesFile series() {
        return series;
    }

    Fields fields() {
        return fields;
    }

    /** Oldest first. */
    List<Step> steps() {
        return List.copyOf(steps);
    }
}
