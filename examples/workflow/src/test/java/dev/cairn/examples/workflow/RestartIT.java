package dev.cairn.examples.workflow;

import static dev.cairn.examples.workflow.Service.job;
import static dev.cairn.examples.workflow.Service.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Ends the packaged service in one way or another, and starts it again. */
class RestartIT {
    private static final String FIELD = "/heat/temperature";
    private static final int KILLED = 128 + 9;
    private static final int TERMINATED = 128 + 15;

    @TempDir
    Path home;

    @Test
    void twoJobsKilledMidwayGetTheResultsOfUnbrokenRuns() throws IOException {
        Map<String, Integer> sizes = Map.of("first", 48, "second", 52);
        long steps = 4000;
        try (Service service = new Service(home)) {
            service.submit(job("first", sizes.get("first"), steps, 70), job("second", sizes.get("second"), steps, 90));
            sizes.keySet()
                    .forEach(name ->
                            service.awaitStatus(name, job -> job.path("step").asLong() > 0));
            // Both workers are busy, so this one has nothing but its acknowledgement.
            service.submit(job("queued", 8, 10, 5));
            assertThat(service.kill()).isEqualTo(KILLED);
        }
        Map<String, Checkpoint> atKill = Map.of("first", newest("first"), "second", newest("second"));
        atKill.values().forEach(checkpoint -> assertThat(step(checkpoint)).isStrictlyBetween(0L, steps));
        assertThat(step(newest("queued"))).isZero();

        try (Service service = new Service(home, "--cairn.keep-last=1000")) {
            atKill.forEach((name, checkpoint) -> {
                JsonNode job = service.awaitState(name, "FINISHED");
                assertThat(job.path("resumedAt").asLong()).isEqualTo(step(checkpoint));
                List<Checkpoint> since = checkpoints(name).stream()
                        .filter(each -> each.sequence() > checkpoint.sequence())
                        .toList();
                assertThat(since.get(0).parent()).hasValue(checkpoint.sequence());
                assertThat(since).allMatch(each -> step(each) > step(checkpoint), "repeats no step");
            });
            assertThat(service.awaitState("queued", "FINISHED").path("step").asLong())
                    .isEqualTo(10);

            sizes.forEach((name, size) -> service.submit(job("unbroken-" + name, size, steps, steps)));
            for (String name : sizes.keySet()) {
                service.awaitState("unbroken-" + name, "FINISHED");
                assertThat(step(newest(name))).isEqualTo(steps);
                assertSameBits(name, "unbroken-" + name);
            }
            assertThat(service.log()).doesNotContain("WARN", "ERROR");
        }
    }

    @Test
    void aGracefulStopLosesNoStepAndDamageStaysWithItsJob() throws IOException {
        List<String> awkward = List.of(".hidden", "Wärme 熱");
        try (Service service = new Service(home)) {
            for (String name : List.of("ruined", "dented", "sound")) {
                service.submit(job(name, 16, 20, 10));
                service.awaitState(name, "FINISHED");
            }
            awkward.forEach(name -> service.submit(job(name, 8, 1, 1)));
            // Its next checkpoint is due in hours.
            service.submit(job("long", 128, 1_000_000, 1_000_000));
            service.awaitState("long", "RUNNING");
            assertThat(service.stop()).isEqualTo(TERMINATED);
            assertThat(service.log()).doesNotContain("WARN", "ERROR");
        }
        long stoppedAt = step(newest("long"));
        assertThat(stoppedAt).isStrictlyBetween(0L, 1_000_000L);
        List<Path> ruined = checkpoints("ruined").stream().map(Checkpoint::path).toList();
        for (Path file : ruined) {
            Files.writeString(file, "not HDF5");
        }
        Files.writeString(newest("dented").path(), "not HDF5");
        Files.createDirectory(Service.jobsIn(home).resolve("unacknowledged"));

        try (Service service = new Service(home)) {
            assertThat(service.awaitState("long", "RUNNING").path("resumedAt").asLong())
                    .isEqualTo(stoppedAt);
            assertThat(service.awaitState("dented", "FINISHED")
                            .path("resumedAt")
                            .asLong())
                    .isEqualTo(10);
            assertSameBits("dented", "sound");
            assertThat(service.status("sound").path("state").asString()).isEqualTo("FINISHED");
            assertThat(checkpoints("sound")).extracting(RestartIT::step).containsExactly(0L, 10L, 20L);
            assertThat(json(service.get("/jobs")).findValuesAsString("name")).containsAll(awkward);

            assertThat(service.status("ruined").path("state").asString()).isEqualTo("FAILED");
            assertThat(service.status("ruined").path("error").asString()).contains("damaged");
            assertThat(service.post(job("ruined", 16, 20, 10)).join().statusCode())
                    .isEqualTo(409);
            assertThat(service.get("/jobs/ruined/temperature.png").statusCode()).isEqualTo(404);
            assertThat(ruined.get(0).getParent().toFile().list()).hasSameSizeAs(ruined);
            assertThat(ruined).allSatisfy(file -> assertThat(file).hasContent("not HDF5"));

            assertThat(service.get("/jobs/unacknowledged").statusCode()).isEqualTo(404);
            service.submit(job("unacknowledged", 8, 1, 1));
            assertRefusesAFullQueue(service);
        }
    }

    private static void assertRefusesAFullQueue(Service service) {
        service.awaitState("unacknowledged", "FINISHED");
        List<Integer> codes = IntStream.range(0, 20)
                .mapToObj(i -> service.post(job("filler-" + i, 64, 1_000_000, 1_000_000)))
                .toList()
                .stream()
                .map(response -> response.join().statusCode())
                .toList();
        assertThat(codes).containsOnly(201, 429).filteredOn(code -> code == 201).hasSize(15);
        assertThat(json(service.post(job("one-more", 8, 1, 1)).join())
                        .path("detail")
                        .asString())
                .contains("limit of 16 unfinished jobs");
    }

    private void assertSameBits(String name, String reference) {
        long[] expected = bits(newest(reference));
        assertThat(Arrays.stream(expected).distinct().count())
                .as("distinct temperatures")
                .isGreaterThan(100);
        assertThat(Arrays.mismatch(bits(newest(name)), expected))
                .as("first cell that differs")
                .isEqualTo(-1);
    }

    private static long[] bits(Checkpoint checkpoint) {
        try (CheckpointReader reader = Cairn.open(checkpoint.path())) {
            Block whole = Block.split(reader.shape(FIELD), 1, 0);
            double[] values = new double[whole.arrayLength()];
            reader.read(FIELD, whole, values);
            return Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
        }
    }

    private List<Checkpoint> checkpoints(String name) {
        return Cairn.builder()
                .directory(Service.jobsIn(home))
                .build()
                .forRun(name)
                .checkpoints();
    }

    private Checkpoint newest(String name) {
        List<Checkpoint> checkpoints = checkpoints(name);
        return checkpoints.get(checkpoints.size() - 1);
    }

    private static long step(Checkpoint checkpoint) {
        return Long.parseLong(checkpoint.tags().get("step"));
    }
}
