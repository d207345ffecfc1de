package dev.cairn.examples.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged jar in a process of its own, on a free port of the loopback address. */
final class Service implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(90);
    private static final Pattern STARTED = Pattern.compile("Tomcat started on port (\\d+) ");
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final Path log;
    private final Process process;
    private final int port;

    /** Starts in {@code home}, which gets the log and, as {@link #jobsIn}, the checkpoints. */
    Service(Path home, String... properties) throws IOException {
        log = Files.createTempFile(home, "service", ".log");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1", // Starts sooner.
                "-jar",
                System.getProperty("workflow.jar"),
                "--server.port=0",
                "--cairn.directory=" + jobsIn(home)));
        command.addAll(List.of(properties));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("LC_ALL", "C.UTF-8");
        process = builder.start();
        try {
            patiently().until(() -> !process.isAlive() || STARTED.matcher(log()).find());
            Matcher started = STARTED.matcher(log());
            assertThat(started.find()).as("the service has started").isTrue();
            port = Integer.parseInt(started.group(1));
        } catch (RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    static Path jobsIn(Path home) {
        return home.resolve("jobs");
    }

    static JsonNode json(HttpResponse<byte[]> response) {
        return JsonMapper.shared().readTree(response.body());
    }

    static String job(String name, long size, long steps, long every) {
        return JsonMapper.shared()
                .writeValueAsString(Map.of("name", name, "size", size, "steps", steps, "every", every));
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(DEADLINE);
    }

    CompletableFuture<HttpResponse<byte[]>> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofByteArray());
    }

    HttpResponse<byte[]> get(String path) {
        return send(request(path)).join();
    }

    /** The whole answer to a GET of a path that {@link URI} would not take. */
    String getVerbatim(String path) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", port)) {
            socket.setSoTimeout((int) DEADLINE.toMillis());
            socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    CompletableFuture<HttpResponse<byte[]>> post(String body) {
        return send(request("/jobs").header("Content-Type", "application/json").POST(BodyPublishers.ofString(body)));
    }

    /** Submits all the jobs at once, and expects each to be taken. */
    void submit(String... bodies) {
        assertThat(Stream.of(bodies).map(this::post).toList())
                .allSatisfy(response -> assertThat(response.join().statusCode()).isEqualTo(201));
    }

    JsonNode status(String name) {
        return json(get("/jobs/" + name));
    }

    JsonNode awaitStatus(String name, Predicate<JsonNode> condition) {
        return patiently().until(() -> status(name), condition);
    }

    JsonNode awaitState(String name, String state) {
        return awaitStatus(name, job -> job.path("state").asString().equals(state));
    }

    /** Sends SIGKILL, and gives the exit code. */
    int kill() {
        process.destroyForcibly();
        return awaitExit();
    }

    /** Sends SIGTERM, and gives the exit code. */
    int stop() {
        process.destroy();
        return awaitExit();
    }

    private int awaitExit() {
        patiently().until(() -> !process.isAlive());
        return process.exitValue();
    }

    String log() throws IOException {
        return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    }

    private static ConditionFactory patiently() {
        return await().atMost(DEADLINE).pollInterval(Duration.ofMillis(20));
    }

    @Override
    public void close() throws IOException {
        kill();
        System.out.println(log());
    }
}
