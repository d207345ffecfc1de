package dev.cairn.examples.workflow;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What a client is told of a job. The numbers are null if none of its checkpoints could be read.
 *
 * @param step the step of its newest checkpoint
 * @param resumedAt the step at which this process found it unfinished
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Job(
        String name,
        State state,
        @Nullable Integer size,
        @Nullable Long step,
        @Nullable Long steps,
        @Nullable Long resumedAt,
        @Nullable String error) {
    enum State {
        QUEUED,
        RUNNING,
        FINISHED,
        FAILED
    }

    static Job submitted(String name, Heat heat) {
        return new Job(name, State.QUEUED, heat.size(), heat.step, heat.steps, null, null);
    }

    static Job found(String name, Heat heat) {
        return heat.isFinished()
                ? submitted(name, heat).at(heat.step)
                : new Job(name, State.QUEUED, heat.size(), heat.step, heat.steps, heat.step, null);
    }

    static Job unreadable(String name, String error) {
        return new Job(name, State.FAILED, null, null, null, null, error);
    }

    Job at(long reached) {
        State now = steps != null && reached >= steps ? State.FINISHED : State.RUNNING;
        return new Job(name, now, size, reached, steps, resumedAt, null);
    }

    Job failed(String why) {
        return new Job(name, State.FAILED, size, step, steps, resumedAt, why);
    }

    boolean needsWork() {
        return state == State.QUEUED || state == State.RUNNING;
    }
}
