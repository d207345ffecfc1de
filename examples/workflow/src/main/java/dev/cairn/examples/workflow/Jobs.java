package dev.cairn.examples.workflow;

import dev.cairn.api.MappingException;
import dev.cairn.spring.CairnRun;
import dev.cairn.spring.CairnRuns;
import dev.cairn.spring.CheckpointCommittedEvent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;

/** Takes jobs, works on them in the background, and finds them again after a restart. Each job is one Cairn run. */
@Service
class Jobs implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final int WORKERS = 2;
    private static final int MAX_UNFINISHED = 16;

    private final CairnRuns runs;
    private final Simulation simulation;
    private final Map<String, Job> jobs = new ConcurrentSkipListMap<>();
    private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
    private volatile boolean running;

    Jobs(CairnRuns runs, Simulation simulation) {
        this.runs = runs;
        this.simulation = simulation;
    }

    List<Job> all() {
        return List.copyOf(jobs.values());
    }

    Job named(String name) {
        Job job = jobs.get(name);
        if (job == null) {
            throw new Refusal(HttpStatus.NOT_FOUND, "There is no job of that name. GET /jobs lists them");
        }
        return job;
    }

    /** Returns once the job's first checkpoint is durable. */
    synchronized Job submit(JobRequest request) {
        String name = request.name();
        if (jobs.containsKey(name)) {
            throw nameIsTaken(name);
        }
        if (jobs.values().stream().filter(Job::needsWork).count() >= MAX_UNFINISHED) {
            throw new Refusal(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "The limit of " + MAX_UNFINISHED + " unfinished jobs is reached. Try again when one has finished");
        }
        Job job;
        try (CairnRun run = open(name)) {
            // The file system may take two names for one, as it does where it ignores case.
            if (!runs.checkpoints(run.name()).isEmpty()) {
                throw nameIsTaken(name);
            }
            job = Job.submitted(name, simulation.create(request));
        }
        add(job);
        return job;
    }

    private CairnRun open(String name) {
        try {
            return runs.open(name);
        } catch (MappingException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }

    private static Refusal nameIsTaken(String name) {
        return new Refusal(HttpStatus.CONFLICT, "There is a job named \"" + name + "\" already. Choose another name");
    }

    private void add(Job job) {
        jobs.put(job.name(), job);
        LOG.info("{}", job);
        if (job.needsWork()) {
            workers.execute(() -> work(job));
        }
    }

    /** A job waits on disk, not in memory, so a new one starts just as an interrupted one resumes. */
    private void work(Job job) {
        if (!running) {
            return;
        }
        try (CairnRun run = runs.open(job.name())) {
            Heat heat = simulation
                    .restore()
                    .orElseThrow(() -> new IllegalStateException("The job's checkpoints have been removed"));
            jobs.put(run.name(), job.at(heat.step));
            while (running && !heat.isFinished()) {
                simulation.advance(heat, () -> !running);
            }
            LOG.info("Job \"{}\" ended at step {} of {}", run.name(), heat.step, heat.steps);
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("Job \"{}\" failed. The next start tries it again", job.name(), e);
            jobs.put(job.name(), named(job.name()).failed(String.valueOf(e.getMessage())));
        }
    }

    /** Progress is what has been committed, since no kill can take that back. */
    @EventListener
    void committed(CheckpointCommittedEvent event) {
        Simulation.stepOf(event.checkpoint())
                .ifPresent(step -> jobs.computeIfPresent(event.run(), (name, job) -> job.at(step)));
    }

    @Override
    public void start() {
        running = true;
        runs.names().forEach(name -> find(name).ifPresent(this::add));
    }

    /** A directory with no checkpoint is no job: its submission was never acknowledged, and may be made again. */
    private Optional<Job> find(String name) {
        try (CairnRun run = runs.open(name)) {
            return simulation.restore().map(heat -> Job.found(run.name(), heat));
        } catch (RuntimeException e) {
            LOG.error("Job \"{}\" cannot be resumed, and its files are left as they are: {}", name, e.getMessage());
            return Optional.of(Job.unreadable(name, String.valueOf(e.getMessage())));
        }
    }

    /** Asks the workers to commit and end. An interrupt would instead break the commit that is under way. */
    @Override
    public void stop() {
        running = false;
        workers.shutdown();
        try {
            if (!workers.awaitTermination(20, TimeUnit.SECONDS)) {
                LOG.warn("A job is still committing. If that is cut off, it resumes from the checkpoint before");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Starts before the web server and stops after it, so that a request never sees only some of the jobs. */
    @Override
    public int getPhase() {
        return WebServerApplicationContext.START_STOP_LIFECYCLE_PHASE - 1;
    }
}
