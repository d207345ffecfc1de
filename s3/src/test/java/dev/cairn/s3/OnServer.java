package dev.cairn.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.CheckpointNames;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.Judges;
import dev.cairn.testkit.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** A base for tests on one real server, each with a run of its own. The SDK's settings point at a proxy in front of the server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnServer {
    interface Step {
        void run(Session session, Communicator world) throws Exception;
    }

    static final int MIB_OF_CELLS = 1 << 17;

    final List<String> warnings = new CopyOnWriteArrayList<>();
    private final S3Server.Kind kind;
    S3Server server;
    FaultyProxy proxy;

    /** It goes past the proxy. */
    S3Client client;

    String folder;
    private int runs;

    OnServer(S3Server.Kind kind) {
        this.kind = kind;
    }

    @BeforeAll
    void startServer(@TempDir Path data) throws IOException {
        System.setProperty("aws.disableEc2Metadata", "true");
        server = Clients.start(kind, data);
        proxy = new FaultyProxy(server.endpoint());
        client = Clients.to(server.endpoint()).build();
        S3Server.properties(proxy.endpoint()).forEach(System::setProperty);
    }

    @AfterAll
    void stopServer() throws IOException {
        if (server != null) {
            client.close();
            proxy.close();
            server.close();
        }
    }

    @BeforeEach
    void beginARun() {
        folder = "ensemble/run-" + ++runs;
        warnings.clear();
        proxy.heads.clear();
        proxy.faults = request -> FaultyProxy.Fault.NONE;
    }

    URI run() {
        return URI.create("s3://" + Clients.BUCKET + "/" + folder);
    }

    Cairn.Builder builder() {
        return Cairn.builder()
                .location(run())
                .timeout(Duration.ofMinutes(1))
                .onWarning((rank, warning) -> warnings.add(warning));
    }

    static void on(int ranks, Cairn.Builder builder, Step step) {
        SessionFactory cairn = builder.build();
        Ranks.threads(ranks, world -> {
            try (Session session = cairn.openSession(world)) {
                step.run(session, world);
            }
        });
    }

    /** Resumes, and commits so many more steps. */
    static void advance(int ranks, Cairn.Builder builder, long cells, int commits) {
        on(ranks, builder, (session, world) -> {
            Line line = Line.of(cells, world);
            line.load(session);
            for (int commit = 0; commit < commits; commit++) {
                line.commit(session, line.step + 1);
            }
        });
    }

    void assertResumes(int ranks, long cells, long step) {
        on(
                ranks,
                builder(),
                (session, world) ->
                        assertThat(Line.of(cells, world).load(session)).isEqualTo(step));
    }

    Job solver(Engine engine, int ranks, long cells, long steps) {
        Job job = Job.of(engine, ranks, Solver.class)
                .besideServers()
                .arguments(run(), cells, steps)
                .jvmOptions("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        return job.environment("AWS_ENDPOINT_URL", proxy.endpoint().toString())
                .environment("AWS_REGION", S3Server.REGION)
                .environment("AWS_EC2_METADATA_DISABLED", "true")
                .environment("AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY)
                .environment("AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY);
    }

    List<String> objects() {
        return client
                .listObjectsV2Paginator(
                        request -> request.bucket(Clients.BUCKET).prefix(folder + "/"))
                .contents()
                .stream()
                .map(object -> object.key().substring(folder.length() + 1))
                .toList();
    }

    /** The keys of the open uploads that start as the run does. */
    List<String> uploads() {
        return client.listMultipartUploads(request -> request.bucket(Clients.BUCKET)).uploads().stream()
                .map(MultipartUpload::key)
                .filter(key -> key.matches(Pattern.quote(folder) + "\\D.*"))
                .toList();
    }

    void put(String name, byte[] bytes) {
        client.putObject(
                request -> request.bucket(Clients.BUCKET).key(folder + "/" + name), RequestBody.fromBytes(bytes));
    }

    byte[] get(String name) {
        return client.getObjectAsBytes(request -> request.bucket(Clients.BUCKET).key(folder + "/" + name))
                .asByteArray();
    }

    /** Downloads a checkpoint, and has both Cairn and h5py check all of it. */
    void assertDownloadIsRight(long step, Path directory) throws IOException {
        Path file = Files.write(directory.resolve("download.h5"), get(CheckpointNames.of(step)));
        try (CheckpointReader reader = Cairn.open(file)) {
            reader.verify();
        }
        Judges.h5py("""
            import sys, h5py, numpy as np
            values = h5py.File(sys.argv[1])['line/values'][...]
            assert np.array_equal(values, 1e9 * int(sys.argv[2]) + np.arange(values.size))
            """, file, step);
    }
}
