package dev.cairn.s3;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.services.s3.S3AsyncClient;

/**
 * Times commits and loads of 512 MiB on two ranks that are threads, beside the SDK's own parallel transfer of as many bytes, and then through a proxy
 * without and with a delay. The argument is the directory for the servers' data.
 */
public final class Benchmark {
    private static final int BYTES = 512 << 20;
    private static final int WARM_UPS = 5;
    private static final int REPEATS = 5;

    private Benchmark() {}

    public static void main(String[] args) throws IOException {
        System.setProperty("aws.disableEc2Metadata", "true");
        System.out.println(
                "server, seconds of: commit, SDK's upload, load, SDK's download; by proxy: commit, with 30 ms, load, with 30 ms");
        for (S3Server.Kind kind : S3Server.Kind.values()) {
            try (S3Server server = Clients.start(kind, Path.of(args[0]));
                    FaultyProxy proxy = new FaultyProxy(server.endpoint())) {
                double[] direct = timeBesideSdk(server.endpoint());
                double[] prompt = time(proxy.endpoint(), "prompt", 0, List.of());
                proxy.delayMillis = 30;
                double[] delayed = time(proxy.endpoint(), "delayed", 0, List.of());
                System.out.printf(
                        Locale.ROOT,
                        "%s %.2f %.2f %.2f %.2f; %.2f %.2f %.2f %.2f%n",
                        kind,
                        direct[0],
                        direct[2],
                        direct[1],
                        direct[3],
                        prompt[0],
                        delayed[0],
                        prompt[1],
                        delayed[1]);
            }
        }
    }

    /** The times of a commit, of a load and of each of the others. They take turns, since the server's speed drifts. */
    private static double[] time(URI endpoint, String run, int warmUps, List<Runnable> others) {
        S3Server.properties(endpoint).forEach(System::setProperty);
        SessionFactory cairn = Cairn.builder()
                .location(URI.create("s3://" + Clients.BUCKET + "/" + run))
                .keepLast(1)
                .build();
        double[][] seconds = new double[2 + others.size()][warmUps + REPEATS];
        Ranks.threads(2, world -> {
            Line line = Line.of(BYTES / Double.BYTES, world);
            try (Session session = cairn.openSession(world)) {
                line.load(session);
                for (int round = 0; round < warmUps + REPEATS; round++) {
                    line.moveTo(round);
                    session.begin();
                    seconds[0][round] = timed(world, session::commit);
                    Arrays.fill(line.values, 0);
                    seconds[1][round] = timed(world, () -> {
                        try (Session restart = cairn.openSession(world)) {
                            restart.persist(line);
                            restart.load();
                        }
                    });
                    line.checkedStep();
                    for (int other = 0; other < others.size(); other++) {
                        seconds[2 + other][round] = timed(world, world.rank() == 0 ? others.get(other) : () -> {});
                    }
                }
            }
        });
        return medians(seconds);
    }

    private static double[] timeBesideSdk(URI endpoint) {
        S3Server.properties(endpoint).forEach(System::setProperty);
        byte[] bytes = new byte[BYTES];
        new Random(1).nextBytes(bytes);

        try (S3AsyncClient client = S3AsyncClient.builder()
                .endpointOverride(endpoint)
                .multipartEnabled(true)
                .build()) {
            Runnable upload = () -> client.putObject(
                            request -> request.bucket(Clients.BUCKET).key("sdk"),
                            AsyncRequestBody.fromBytesUnsafe(bytes))
                    .join();
            return time(endpoint, "direct", WARM_UPS, List.of(upload, () -> download(client, bytes.length)));
        }
    }

    /** In ranges of 8 MiB, eight at a time, which does not depend on a server's knowing its parts. */
    private static void download(S3AsyncClient client, int length) {
        int step = 8 << 20;
        Deque<CompletableFuture<?>> inFlight = new ArrayDeque<>();
        for (int at = 0; at < length; at += step) {
            String range = "bytes=" + at + "-" + (at + step - 1);
            inFlight.add(client.getObject(
                    request -> request.bucket(Clients.BUCKET).key("sdk").range(range),
                    AsyncResponseTransformer.toBytes()));
            if (inFlight.size() == 8) {
                inFlight.remove().join();
            }
        }
        inFlight.forEach(CompletableFuture::join);
    }

    private static double timed(Communicator world, Runnable work) {
        world.barrier();
        long start = System.nanoTime();
        work.run();
        world.barrier();
        return (System.nanoTime() - start) / 1e9;
    }

    private static double[] medians(double[][] seconds) {
        return Stream.of(seconds)
                .mapToDouble(all -> Arrays.stream(all, all.length - REPEATS, all.length)
                        .sorted()
                        .toArray()[REPEATS / 2])
                .toArray();
    }
}
