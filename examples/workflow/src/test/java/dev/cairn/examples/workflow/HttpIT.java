package dev.cairn.examples.workflow;

import static dev.cairn.examples.workflow.Service.job;
import static dev.cairn.examples.workflow.Service.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Good and bad requests to one packaged service. */
class HttpIT {
    @TempDir
    static Path home;

    private static Service service;

    @BeforeAll
    static void start() throws IOException {
        service = new Service(home);
        service.submit(job("done", 16, 45, 10));
        service.awaitState("done", "FINISHED");
    }

    @AfterAll
    static void stop() throws IOException {
        if (service != null) {
            service.close();
        }
    }

    @Test
    void listsTheCheckpointsThatAreKept() {
        JsonNode checkpoints = json(service.get("/jobs/done/checkpoints"));

        assertThat(checkpoints.findValuesAsString("sequence")).containsExactly("4", "5", "6");
        assertThat(checkpoints.findValuesAsString("step")).containsExactly("30", "40", "45");
    }

    @Test
    void listsACheckpointWhoseStepIsNoNumber() {
        service.submit(job("tagged", 8, 1, 1));
        service.awaitState("tagged", "FINISHED");
        try (Session session = Cairn.builder()
                .directory(Service.jobsIn(home).resolve("tagged"))
                .build()
                .openSession()) {
            session.begin();
            session.tag("step", "last");
            session.commit();
        }

        JsonNode checkpoints = json(service.get("/jobs/tagged/checkpoints"));

        assertThat(checkpoints).extracting(each -> each.path("step").isNumber()).containsExactly(true, true, false);
    }

    @Test
    void drawsTheSourceWhereItIs() throws IOException {
        HttpResponse<byte[]> response = service.get("/jobs/done/temperature.png?checkpoint=4&scale=2");
        BufferedImage image = image(response);

        assertThat(response.headers().firstValue("Checkpoint")).hasValue("4");
        assertThat(List.of(image.getWidth(), image.getHeight())).containsOnly(32);
        assertThat(image.getRGB(2 * 11, 2 * 8)).as("the source").isEqualTo(0xffffffff);
        assertThat(image.getRGB(0, 0)).as("a wall").isEqualTo(0xff000000);
        BufferedImage rod = image(service.get("/jobs/done/temperature.png?checkpoint=4&scale=1&axis=2&index=11"));
        assertThat(rod.getRaster().getSample(8, 5, 0)).isGreaterThan(200);
        assertThat(rod.getRaster().getSample(5, 8, 0)).isLessThan(50);
    }

    @Test
    void drawsWhileRetentionDeletesCheckpoints() throws IOException {
        service.submit(job("busy", 8, 300, 1));
        do {
            assertThat(image(service.get("/jobs/busy/temperature.png")).getWidth())
                    .isEqualTo(32);
        } while (service.status("busy").path("state").asString().matches("QUEUED|RUNNING"));
        assertThat(service.status("busy").path("step").asLong()).isEqualTo(300);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b+c", "50%2F;x=1?y#z", "\"<b>'&", "${user.home}{}", "Wärme 熱🔥", "report.html", "..."})
    void aNameStaysText(String name) throws IOException {
        HttpResponse<byte[]> created = service.post(job(name, 8, 1, 1)).join();
        String location = created.headers().firstValue("Location").orElseThrow();

        assertThat(location).matches("/jobs/[\\w.~%-]+");
        assertThat(json(service.get(location)).path("name").asString()).isEqualTo(name);
        assertThat(json(service.get(location + "/checkpoints"))).isNotEmpty();
        assertThat(service.log()).contains(name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ".",
                "..",
                "../outside",
                "a/b",
                "a\\b",
                "a\r\nb",
                "a\0b",
                "checkpoint-000001.h5",
                "lost+found"
            })
    void refusesANameThatIsNotAPlainFileName(String name) {
        String[] before = Service.jobsIn(home).toFile().list();

        assertRefused(service.post(job(name, 8, 1, 1)).join(), 400, "name");
        assertThat(Service.jobsIn(home).toFile().list()).containsExactlyInAnyOrder(before);
        assertThat(home.toFile().list()).allMatch(file -> file.equals("jobs") || file.endsWith(".log"));
    }

    @Test
    void givesANameToOneOfThoseWhoAskAtOnce() {
        var responses = Stream.generate(() -> service.post(job("wanted", 8, 1, 1)))
                .limit(4)
                .toList();

        assertThat(responses)
                .extracting(each -> each.join().statusCode())
                .containsExactlyInAnyOrder(201, 409, 409, 409);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"name": "a", "size": 129}                   | size must be from 8 to 128, not 129
            {"name": "a", "size": 4294967304}            | size must be from 8 to 128
            {"name": "a", "steps": 1000001}              | steps must be from 1 to 1000000
            {"name": "a", "steps": 99999999999999999999} | out of range
            {"name": "a", "every": 0}                    | every must be from 1
            {"name": "a", "size": 8.5}                   | whole numbers
            {"name": "a", "stesp": 5}                    | stesp
            {"name": "\\ud800"}                          | surrogate
            {"size": 8}                                  | name must have
            {"name": "a"                                 | Send a JSON object
            []                                           | Send a JSON object
            null                                         | Send a JSON object
            ''                                           | Send a JSON object
            """)
    void saysWhatIsWrongWithAJob(String body, String detail) {
        assertRefused(service.post(body).join(), 400, detail);
    }

    @Test
    void refusesALongNameOrBody() {
        String body = job("x".repeat(100_000), 8, 1, 1);
        var ofUnstatedLength = service.request("/jobs")
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.fromPublisher(BodyPublishers.ofString(body)));

        assertRefused(service.post(job("x".repeat(61), 8, 1, 1)).join(), 400, "1 to 60 characters");
        assertRefused(service.post(body).join(), 413, "at most 4096 bytes");
        assertRefused(service.send(ofUnstatedLength).join(), 413, "at most 4096 bytes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"text/plain", "*/*", "application/*", "multipart/form-data", "application/json;charset=x", "?"})
    void takesOnlyJson(String type) {
        var request = service.request("/jobs").header("Content-Type", type).POST(BodyPublishers.ofString("{}"));

        assertThat(service.send(request).join().statusCode()).isEqualTo(415);
    }

    @ParameterizedTest
    @CsvSource({
        "absent, 404, no job",
        "absent/checkpoints, 404, no job",
        "absent/temperature.png, 404, no job",
        "done/temperature.png?checkpoint=1, 404, no such checkpoint",
        "done/temperature.png?axis=3, 400, axis must be from 0 to 2",
        "done/temperature.png?axis=z, 400, axis",
        "done/temperature.png?index=16, 400, index must be from 0 to 15",
        "done/temperature.png?scale=65, 400, 1024 pixels",
        "done/temperature.png?scale=0, 400, scale must be from 1 to 64",
    })
    void saysWhatIsWrongWithAQuery(String path, int status, String detail) {
        assertRefused(service.get("/jobs/" + path), status, detail);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/jobs/50%", "/jobs/a;50%", "/jobs/done/temperature.png?scale=%", "/jobs/..%2F", "/error"})
    void blamesTheClientForABadUrl(String path) throws IOException {
        assertThat(service.getVerbatim(path)).startsWith("HTTP/1.1 4");
    }

    @Test
    void actuatorKnowsTheJobs() {
        assertThat(json(service.get("/actuator/health")).path("status").asString())
                .isEqualTo("UP");
        assertThat(json(service.get("/actuator/checkpoints")).toString()).contains("done");
        assertThat(json(service.get("/actuator/metrics")).toString()).contains("cairn.");
    }

    private static BufferedImage image(HttpResponse<byte[]> response) throws IOException {
        assertThat(response.headers().firstValue("Content-Type"))
                .as(() -> new String(response.body(), StandardCharsets.UTF_8))
                .hasValue("image/png");
        return ImageIO.read(new ByteArrayInputStream(response.body()));
    }

    private static void assertRefused(HttpResponse<byte[]> response, int status, String detail) {
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(json(response).path("detail").asString()).contains(detail);
    }
}
