package dev.cairn.spring;

import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports on the directory, the last failure and the age of the newest checkpoint. It opens no checkpoint. */
final class CairnHealthIndicator implements HealthIndicator {
    private final CairnRuns runs;
    private final CairnProperties properties;
    /** The runs that have failed and not recovered. */
    private final Set<String> failing = ConcurrentHashMap.newKeySet();

    private volatile Map<String, Object> lastFailure = Map.of();

    CairnHealthIndicator(CairnRuns runs, CairnProperties properties) {
        this.runs = runs;
        this.properties = properties;
    }

    /** It goes first, because a listener that throws keeps the event from those after it. */
    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void note(CheckpointEvent event) {
        if (event instanceof CheckpointFailedEvent failed) {
            lastFailure = Map.of(
                    "run",
                    failed.run(),
                    "kind",
                    failed.kind(),
                    "at",
                    Instant.now(),
                    "message",
                    String.valueOf(failed.failure().getMessage()));
            failing.add(failed.run());
        } else if (!(event instanceof CheckpointAppearedEvent)) {
            // A job that has ended will never recover, so another's success speaks for it.
            failing.removeIf(run -> run.equals(event.run()) || !runs.isOpen(run));
        }
    }

    @Override
    public Health health() {
        Health.Builder health = Health.up();
        List<String> problems = new ArrayList<>();
        runs.place().ifPresent(directory -> inspect(directory, health, problems));
        if (!lastFailure.isEmpty()) {
            health.withDetail("lastFailure", lastFailure);
        }
        if (!failing.isEmpty()) {
            problems.add("A commit or a load has failed, and its run has not recovered");
        }
        return (problems.isEmpty() ? health : health.down().withDetail("problems", problems)).build();
    }

    private void inspect(RunPlace place, Health.Builder health, List<String> problems) {
        health.withDetail("directory", place.toString());
        if (place instanceof RunPlace.InDirectory local && !isWritable(local.directory())) {
            problems.add("The directory is missing or cannot be written to");
            return;
        }
        try {
            RunPlace.Contents top = place.list();
            NavigableMap<Instant, RunPlace.Candidate> newest = new TreeMap<>();
            addNewest(top, newest);
            for (RunPlace run : top.runs().values()) {
                if (!(run instanceof RunPlace.InDirectory local) || Files.isReadable(local.directory())) {
                    addNewest(run.list(), newest);
                }
            }
            if (!newest.isEmpty()) {
                Duration age = Duration.between(newest.lastKey(), Instant.now());
                health.withDetail(
                                "newestCheckpoint",
                                newest.lastEntry().getValue().toString())
                        .withDetail("ageSeconds", Math.max(0, age.toSeconds()));
                Duration limit = properties.health().maxAge();
                if (limit != null && age.compareTo(limit) > 0) {
                    problems.add("The newest checkpoint is older than cairn.health.max-age, " + limit);
                }
            }
        } catch (IOException e) {
            problems.add("The directory cannot be listed: " + e);
        }
    }

    private static boolean isWritable(Path directory) {
        Cairn.refresh(directory);
        return Files.isDirectory(directory) && Files.isWritable(directory);
    }

    private static void addNewest(RunPlace.Contents run, Map<Instant, RunPlace.Candidate> newest) {
        if (!run.checkpoints().isEmpty()) {
            RunPlace.Candidate file = run.checkpoints().get(run.checkpoints().size() - 1);
            try {
                newest.put(file.stamp().modified(), file);
            } catch (IOException e) {
                // Retention has just replaced it.
                newest.put(Instant.now(), file);
            }
        }
    }
}
