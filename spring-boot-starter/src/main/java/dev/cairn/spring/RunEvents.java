package dev.cairn.spring;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitListener;
import dev.cairn.api.CommitReport;
import dev.cairn.api.LoadReport;
import dev.cairn.api.Progress;
import dev.cairn.api.RestartListener;
import org.springframework.context.ApplicationEventPublisher;

/** Turns what one run's sessions report into application events. Every rank reports; rank 0 speaks for all. */
record RunEvents(String run, ApplicationEventPublisher publisher) implements CommitListener, RestartListener {
    @Override
    public void committed(int rank, CommitReport report) {
        publish(rank, new CheckpointCommittedEvent(run, report));
    }

    @Override
    public void commitFailed(int rank, CairnException failure) {
        publish(rank, new CheckpointFailedEvent(run, Progress.Kind.COMMIT, failure));
    }

    @Override
    public void restored(int rank, LoadReport report) {
        publish(rank, new CheckpointRestoredEvent(run, report));
    }

    @Override
    public void loadFailed(int rank, CairnException failure) {
        publish(rank, new CheckpointFailedEvent(run, Progress.Kind.LOAD, failure));
    }

    private void publish(int rank, CheckpointEvent event) {
        if (rank == 0) {
            publisher.publishEvent(event);
        }
    }
}
