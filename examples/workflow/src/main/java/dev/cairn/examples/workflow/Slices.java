package dev.cairn.examples.workflow;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.StorageException;
import dev.cairn.session.Cairn;
import dev.cairn.spring.CairnRuns;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;

/** Reads planes of a job's temperature from its checkpoints. That needs no session, so the job runs on undisturbed. */
@Service
class Slices {
    private static final String FIELD = "/heat/temperature";
    private static final int MAX_TRIES = 50;

    private final CairnRuns runs;

    Slices(CairnRuns runs) {
        this.runs = runs;
    }

    /** The plane across {@code axis} at {@code index} or the middle, in checkpoint {@code sequence} or the newest. */
    Slice read(String job, @Nullable Long sequence, int axis, @Nullable Long index) {
        Refusal.requireRange("axis", axis, 0, 2);
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            Path file = choose(job, sequence).path();
            try (CheckpointReader reader = Cairn.open(file)) {
                return read(reader, axis, index);
            } catch (StorageException e) {
                // Retention may have deleted the file since it was listed, and then there is a newer one.
                if (Files.exists(file)) {
                    throw e;
                }
            }
        }
        throw new Refusal(
                HttpStatus.SERVICE_UNAVAILABLE,
                "The job's checkpoints are deleted faster than they can be opened. Try again, or raise cairn.keep-last");
    }

    private Checkpoint choose(String job, @Nullable Long sequence) {
        return runs.checkpoints(job).stream()
                .filter(checkpoint -> sequence == null || checkpoint.sequence() == sequence)
                .max(Comparator.comparingLong(Checkpoint::sequence))
                .orElseThrow(() -> new Refusal(
                        HttpStatus.NOT_FOUND,
                        "The job has no such checkpoint, or no longer. GET /jobs/NAME/checkpoints lists those it has"));
    }

    private static Slice read(CheckpointReader reader, int axis, @Nullable Long index) {
        long[] shape = reader.shape(FIELD);
        long[] offset = new long[shape.length];
        offset[axis] = Objects.requireNonNullElse(index, shape[axis] / 2);
        Refusal.requireRange("index", offset[axis], 0, shape[axis] - 1);
        long[] size = shape.clone();
        size[axis] = 1;
        Block plane = Block.of(shape, offset, size);
        double[] values = new double[plane.arrayLength()];
        reader.read(FIELD, plane, values);
        return new Slice(reader.checkpoint(), Math.toIntExact(shape[axis == 2 ? 1 : 2]), values);
    }
}
