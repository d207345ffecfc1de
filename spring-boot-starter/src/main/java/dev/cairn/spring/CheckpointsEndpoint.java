package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** The read-only {@code checkpoints} endpoint. */
@Endpoint(id = "checkpoints", defaultAccess = Access.READ_ONLY)
public final class CheckpointsEndpoint {
    private final CairnRuns runs;

    CheckpointsEndpoint(CairnRuns runs) {
        this.runs = runs;
    }

    /** The checkpoints of the default run, and the names of the others. Local. */
    @ReadOperation
    public Overview overview() {
        return new Overview(describe(""), runs.canList() ? runs.names() : List.of());
    }

    /** The checkpoints of a named run; null, which the web shows as 404, if there is no such run. Local. */
    @ReadOperation
    public @Nullable RunDescription run(@Selector String run) {
        return runs.canList() && runs.names().contains(run) ? new RunDescription(run, describe(run)) : null;
    }

    private List<CheckpointDescription> describe(String run) {
        return runs.checkpoints(run).stream()
                .map(each -> new CheckpointDescription(
                        each.sequence(), RunPlace.nameOf(each), each.committedAt(), each.rankCount(), each.tags()))
                .toList();
    }

    /** The default run's checkpoints, oldest first, and the named runs. */
    public record Overview(List<CheckpointDescription> checkpoints, List<String> runs)
            implements OperationResponseBody {}

    /** A named run's checkpoints, oldest first. */
    public record RunDescription(String run, List<CheckpointDescription> checkpoints)
            implements OperationResponseBody {}

    /** What a {@link Checkpoint} says about itself. */
    public record CheckpointDescription(
            long sequence, String path, Instant committedAt, int rankCount, Map<String, String> tags) {}
}
