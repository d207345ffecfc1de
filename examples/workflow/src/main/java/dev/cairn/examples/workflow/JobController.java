package dev.cairn.examples.workflow;

import static org.springframework.http.MediaType.APPLICATION_JSON_VALUE;

import dev.cairn.api.Checkpoint;
import dev.cairn.spring.CairnRuns;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.util.UriUtils;

/** The HTTP interface. A name in a URL is looked up among the known jobs before it comes near a file. */
@RestController
@RequestMapping(path = "/jobs", produces = APPLICATION_JSON_VALUE)
class JobController {
    record CheckpointView(long sequence, @Nullable Long step, Instant committedAt, String file) {
        static CheckpointView of(Checkpoint checkpoint) {
            return new CheckpointView(
                    checkpoint.sequence(),
                    Simulation.stepOf(checkpoint).orElse(null),
                    checkpoint.committedAt(),
                    checkpoint.path().toString());
        }
    }

    private final Jobs jobs;
    private final CairnRuns runs;
    private final Slices slices;

    JobController(Jobs jobs, CairnRuns runs, Slices slices) {
        this.jobs = jobs;
        this.runs = runs;
        this.slices = slices;
    }

    @PostMapping(consumes = APPLICATION_JSON_VALUE)
    ResponseEntity<Job> submit(@RequestBody JobRequest request) {
        Job job = jobs.submit(request);
        return ResponseEntity.created(URI.create("/jobs/" + UriUtils.encode(job.name(), StandardCharsets.UTF_8)))
                .body(job);
    }

    @GetMapping
    List<Job> all() {
        return jobs.all();
    }

    @GetMapping("/{name}")
    Job one(@PathVariable String name) {
        return jobs.named(name);
    }

    @GetMapping("/{name}/checkpoints")
    List<CheckpointView> checkpoints(@PathVariable String name) {
        return runs.checkpoints(jobs.named(name).name()).stream()
                .map(CheckpointView::of)
                .toList();
    }

    @GetMapping(path = "/{name}/temperature.png", produces = MediaType.IMAGE_PNG_VALUE)
    ResponseEntity<byte[]> slice(
            @PathVariable String name,
            @RequestParam(required = false) @Nullable Long checkpoint,
            @RequestParam(defaultValue = "0") int axis,
            @RequestParam(required = false) @Nullable Long index,
            @RequestParam(defaultValue = "4") int scale)
            throws IOException {
        Slice slice = slices.read(jobs.named(name).name(), checkpoint, axis, index);
        DoubleSummaryStatistics range = slice.range();
        return ResponseEntity.ok()
                .header("Checkpoint", Long.toString(slice.checkpoint().sequence()))
                .header("Kelvin-Range", range.getMin() + " " + range.getMax())
                .body(slice.toPng(scale));
    }
}
