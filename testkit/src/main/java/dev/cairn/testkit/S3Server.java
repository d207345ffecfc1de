package dev.cairn.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A real S3 server on loopback, with its data in a temporary directory. */
public final class S3Server implements AutoCloseable {
    /** The servers that {@code .ci/run} installs. */
    public enum Kind {
        MINIO,
        SEAWEEDFS
    }

    public static final String REGION = "us-east-1";
    public static final String ACCESS_KEY = "CAIRNTESTACCESSKEY";
    public static final String SECRET_KEY = "cairn-test-secret-key";

    /** On SeaweedFS: an access key, with the same secret, that may read and list but not write. */
    public static final String READER = "CAIRNTESTREADERKEY";

    /** The same for one that may read and write but not list. */
    public static final String BLIND = "CAIRNTESTBLINDKEY";

    private static final String HOST = "127.0.0.1";
    private static final Duration START = Duration.ofMinutes(1);

    private final Path folder;
    private final Process process;
    private final int port;

    private S3Server(Kind kind, Path parent) throws IOException {
        Path program = Path.of(
                System.getProperty("user.home"),
                ".cache",
                "cairn-s3-servers",
                "bin",
                kind == Kind.MINIO ? "minio" : "weed");
        Needs.that(Files.isExecutable(program), program + ", which .ci/run installs with micromamba");
        folder = Files.createTempDirectory(parent, "cairn-s3-");
        Path data = Files.createDirectory(folder.resolve("data"));
        int[] ports = freePorts(8);
        port = ports[0];
        List<String> command = new ArrayList<>(List.of(program.toString(), "server"));
        command.addAll(
                kind == Kind.MINIO
                        ? List.of(
                                data.toString(),
                                "--address",
                                HOST + ":" + port,
                                "--certs-dir",
                                folder.resolve("certs").toString())
                        : seaweedOptions(data, ports));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        builder.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        SECRET_KEY,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off",
                        "TMPDIR",
                        folder.toString()));
        process = builder.start();
    }

    private List<String> seaweedOptions(Path data, int[] ports) throws IOException {
        String identity = "{\"name\": \"%1$s\", \"credentials\": [{\"accessKey\": \"%1$s\", \"secretKey\": \""
                + SECRET_KEY + "\"}], \"actions\": [%2$s]}";
        Path identities = Files.writeString(
                folder.resolve("s3.json"),
                "{\"identities\": [" + String.format(identity, ACCESS_KEY, "\"Admin\"") + ", "
                        + String.format(identity, READER, "\"Read\", \"List\"") + ", "
                        + String.format(identity, BLIND, "\"Read\", \"Write\"") + "]}");
        List<String> options = new ArrayList<>(List.of(
                "-dir=" + data,
                "-ip=" + HOST,
                "-ip.bind=" + HOST,
                "-s3",
                "-s3.config=" + identities,
                "-s3.port.iceberg=0",
                "-master.volumeSizeLimitMB=1024",
                "-volume.max=200",
                "-volume.preStopSeconds=0",
                "-master.telemetry=false"));
        List<String> services = List.of("s3", "master", "volume", "filer");
        for (int service = 0; service < services.size(); service++) {
            options.add("-" + services.get(service) + ".port=" + ports[2 * service]);
            options.add("-" + services.get(service) + ".port.grpc=" + ports[2 * service + 1]);
        }
        return options;
    }

    private static int[] freePorts(int count) throws IOException {
        List<ServerSocket> sockets = new ArrayList<>();
        while (sockets.size() < count) {
            sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        }
        for (ServerSocket socket : sockets) {
            socket.close();
        }
        return sockets.stream().mapToInt(ServerSocket::getLocalPort).toArray();
    }

    /** Starts a server with its data below {@code parent}, and repeats {@code firstUse} of its endpoint until that works. */
    public static S3Server start(Kind kind, Path parent, Consumer<URI> firstUse) throws IOException {
        S3Server server = new S3Server(kind, parent);
        for (long start = System.nanoTime(); ; LockSupport.parkNanos(200_000_000)) {
            try {
                firstUse.accept(server.endpoint());
                return server;
            } catch (RuntimeException e) {
                if (!server.process.isAlive() || System.nanoTime() - start > START.toNanos()) {
                    String log = Outcome.text(server.folder.resolve("log"));
                    server.close();
                    throw new AssertionError(kind + " did not start:\n" + log, e);
                }
            }
        }
    }

    /** Where it listens. */
    public URI endpoint() {
        return URI.create("http://" + HOST + ":" + port);
    }

    /** The system properties that send the SDK to an endpoint, and nowhere else. */
    public static Map<String, String> properties(URI endpoint) {
        return Map.of(
                "aws.endpointUrl",
                endpoint.toString(),
                "aws.region",
                REGION,
                "aws.accessKeyId",
                ACCESS_KEY,
                "aws.secretAccessKey",
                SECRET_KEY,
                "aws.disableEc2Metadata",
                "true");
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
