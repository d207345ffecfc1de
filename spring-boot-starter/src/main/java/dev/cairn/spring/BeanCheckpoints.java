package dev.cairn.spring;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.MappingException;
import dev.cairn.api.Session;
import dev.cairn.api.Slip;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.PriorityOrdered;

/** Restores the {@code @Checkpointed} beans before anything else starts, and may save them after all else has stopped. */
final class BeanCheckpoints implements SmartLifecycle, ApplicationListener<ApplicationEvent>, PriorityOrdered {
    private static final Logger LOG = LoggerFactory.getLogger("dev.cairn");

    private final CairnRuns runs;
    private final SharedSession run;
    private final CheckpointedBeans beans;
    private final boolean onShutdown;
    private final Slips slips;
    private final ApplicationContext context;
    private volatile boolean restored;
    private volatile boolean running;
    private volatile boolean failed;
    private volatile boolean closing;
    /** The listeners of {@link ApplicationReadyEvent} have not all returned. If one throws, no event tells of it. */
    private volatile boolean gettingReady;
    /** The thread of the application's runners, while they work. A shutdown does not wait for them. */
    private volatile @Nullable Thread runners;

    BeanCheckpoints(CairnRuns runs, CheckpointedBeans beans, CairnProperties properties, ApplicationContext context) {
        this.runs = runs;
        run = runs.defaultRun();
        this.beans = beans;
        onShutdown = properties.checkpointOnShutdown();
        slips = properties.slips();
        this.context = context;
    }

    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }

    /** A pause leaves some beans at work, and the checkpoint on shutdown must wait for those. */
    @Override
    public boolean isPauseable() {
        return false;
    }

    /** A listener that throws keeps its event from those after it. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void start() {
        if (!restored) {
            restore(beans.collect());
            restored = true;
        }
        running = true;
    }

    private void restore(Map<String, Object> states) {
        Session session = new RunSession("the session of the default run", () -> run, any -> {}, () -> {});
        try {
            if (!states.isEmpty()) {
                states.values().forEach(session::persist);
                session.load();
            }
            beans.markRestored();
        } catch (CairnException e) {
            throw new StartupException(
                    "Cairn cannot restore the beans " + states.keySet() + ". " + e.getMessage(),
                    e instanceof MappingException
                            ? "Correct the annotations as described."
                            : "Mend the cause as described; the property for allow() is cairn.allow."
                                    + " To start afresh instead, set cairn.directory to an empty directory.",
                    e);
        }
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        // The events of child contexts come here too.
        if (event instanceof ContextClosedEvent closed && closed.getApplicationContext() == context) {
            closing = true;
            if (restored && !running) {
                // The context was stopped before it was closed, and Spring stops no bean twice.
                stop();
            }
        } else if (event instanceof ApplicationFailedEvent failure && failure.getApplicationContext() == context) {
            failed = true;
        } else if (event instanceof ApplicationStartedEvent started && started.getApplicationContext() == context) {
            runners = Thread.currentThread();
        } else if (event instanceof ApplicationReadyEvent ready && ready.getApplicationContext() == context) {
            gettingReady = true;
            runners = null;
        } else if (event instanceof AvailabilityChangeEvent<?> change
                && change.getSource() == context
                && change.getState() == ReadinessState.ACCEPTING_TRAFFIC) {
            gettingReady = false;
        }
    }

    @Override
    public void stop() {
        running = false;
        if (!onShutdown || !closing || failed) {
            return;
        }
        Thread working = runners;
        if (gettingReady || (working != null && working != Thread.currentThread())) {
            LOG.warn("No checkpoint on shutdown: a runner, or a listener of ApplicationReadyEvent, has not returned");
            return;
        }
        try {
            run.commitIfSettled(this::refuseLoss);
        } catch (CairnException e) {
            LOG.warn("The checkpoint on shutdown was not confirmed: {}", e.getMessage());
        }
    }

    /** The new checkpoint would hide the one before it from the next start, and retention may delete that. */
    private void refuseLoss(Session session, Optional<Checkpoint> loaded) {
        Optional<Checkpoint> previous = loaded.or(runs::latest);
        if (previous.isEmpty()) {
            return;
        }
        try (CheckpointReader reader = Factories.open(previous.get(), context)) {
            List<String> lost = SharedSession.answerOr(List.<String>of(), () -> session.wouldLose(reader)).stream()
                    .filter(path -> !slips.allows(Slip.DROPPED_STATE, path))
                    .toList();
            if (!lost.isEmpty()) {
                throw run.misuse("is not committed, because that would lose " + lost.get(0)
                        + (lost.size() > 1 ? " and " + (lost.size() - 1) + " more" : "") + " of "
                        + RunPlace.nameOf(previous.get()) + ". Keep such state in objects that are loaded at the start,"
                        + " or give it up with cairn.allow.dropped-state=" + lost.get(0));
            }
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
