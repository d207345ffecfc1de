package dev.cairn.examples.workflow;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.Session;
import dev.cairn.spring.CheckpointTransactional;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.springframework.stereotype.Service;

/** The units of work of a job. Each acts on the run that the calling thread has open. */
@Service
class Simulation {
    private static final String STEP_TAG = "step";

    private final Session session;

    Simulation(Session session) {
        this.session = session;
    }

    /** The step of a checkpoint, from its tag. Another program's checkpoint may have any text there. */
    static Optional<Long> stepOf(Checkpoint checkpoint) {
        return Optional.ofNullable(checkpoint.tags().get(STEP_TAG))
                .filter(step -> step.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }

    /** Commits a first checkpoint. It has the job's parameters, so the service needs no other record of the job. */
    @CheckpointTransactional
    Heat create(JobRequest request) {
        Heat heat = Heat.of(request);
        session.persist(heat);
        session.tag(STEP_TAG, "0");
        return heat;
    }

    /** The state in the newest sound checkpoint. Empty if there is no checkpoint; throws if all are damaged. */
    Optional<Heat> restore() {
        List<Heat> stored = session.load(Heat.class);
        if (stored.size() != 1 && session.restoredFrom().isPresent()) {
            throw new IllegalStateException(session.restoredFrom().get().path()
                    + " is not a checkpoint of this service. Move its directory elsewhere");
        }
        return stored.stream().findFirst();
    }

    /** Commits when the next checkpoint is due, or sooner if told to stop, so that a graceful stop loses no step. */
    @CheckpointTransactional
    void advance(Heat heat, BooleanSupplier stop) {
        do {
            heat.takeStep();
        } while (!heat.isDueForCheckpoint() && !stop.getAsBoolean());
        session.tag(STEP_TAG, Long.toString(heat.step));
    }
}
