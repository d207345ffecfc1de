package dev.cairn.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointNames;
import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Compression;
import dev.cairn.api.ConflictException;
import dev.cairn.api.Due;
import dev.cairn.api.LimitException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.mpi.Ranks;
import dev.cairn.s3.internal.SdkClient;
import dev.cairn.session.Cairn;
import dev.cairn.storage.internal.bucket.Buckets;
import dev.cairn.storage.internal.bucket.ObjectClient;
import dev.cairn.storage.internal.bucket.UploadLimits;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.RunningJob;
import dev.cairn.testkit.S3Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.services.s3.S3Client;

/** What must hold on every server. */
@Tag("slow")
abstract class ServerContract extends OnServer {
    @TempDir
    Path directory;

    ServerContract(S3Server.Kind kind) {
        super(kind);
    }

    @Test
    void nativeRanksCommitAndOthersResume() throws IOException {
        long cells = 40L * MIB_OF_CELLS;
        String output = solver(Engine.MPI, 3, cells, 2).run().successfulOutput()
                + solver(Engine.MPI, 2, cells, 3).run().successfulOutput();

        assertThat(output)
                .contains("Resumes from 0.", "Resumes from 2.", "Acknowledged 3.")
                .doesNotContain("WARN");
        assertThat(objects()).containsExactly("checkpoint-000002.h5", "checkpoint-000003.h5");
        assertThat(uploads()).isEmpty();
        assertDownloadIsRight(3, directory);
    }

    /** Each rank's share, in MiB, is under, at or over what a part needs. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 | none",
                "0 30 | none",
                "1 1 1 1 1 1 1 1 1 1 1 1 | none",
                "3 3 3 | none",
                "14 0 2 5 27 1 | none",
                "1 60 9 | deflate:1"
            })
    void sharesOfAnySizeMakeOneObjectWithoutGaps(String mebibytes, String codec) throws IOException {
        long[] shares = Stream.of(mebibytes.split(" "))
                .mapToLong(share -> Long.parseLong(share) * MIB_OF_CELLS + 3)
                .toArray();
        long cells = LongStream.of(shares).sum();
        on(shares.length, builder().compression(Compression.of(codec)), (session, world) -> {
            Line line = new Line(Block.of(
                    new long[] {cells},
                    new long[] {LongStream.of(shares).limit(world.rank()).sum()},
                    new long[] {shares[world.rank()]}));
            line.load(session);
            CommitReport report = line.commit(session, 1);
            assertThat(report.bytesWritten())
                    .isEqualTo(report.checkpoint().size())
                    .isLessThan((long) (8.4 * cells) + 50_000);
        });

        assertResumes(2, cells, 1);
        assertDownloadIsRight(1, directory);
        assertThat(warnings).isEmpty();
    }

    @Test
    void partsThatAreTooManyGoThroughSegments() throws IOException {
        ObjectClient real = new SdkClient(client);
        ObjectClient strict = (ObjectClient) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectClient.class}, (self, method, arguments) -> {
                    if (method.getName().equals("limits")) {
                        return new UploadLimits(5 << 20, 4, 3);
                    }
                    if (method.getName().endsWith("Part")) {
                        assertThat((int) arguments[1]).isBetween(1, 4);
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        advance(3, builder().objectStore(new Buckets(strict)), 100L * MIB_OF_CELLS, 1);

        assertThat(objects()).containsExactly("checkpoint-000001.h5");
        assertThat(uploads()).isEmpty();
        assertDownloadIsRight(1, directory);
        assertThatThrownBy(() -> advance(
                        3,
                        builder()
                                .objectStore(new Buckets(strict))
                                .allow(Slip.DROPPED_STATE)
                                .location(URI.create(run() + "/large")),
                        300L * MIB_OF_CELLS,
                        1))
                .isInstanceOf(LimitException.class)
                .hasMessageContaining("one object can take");
        assertThat(uploads()).isEmpty();
    }

    @Test
    void aFileThatAnotherToolUploadedLoadsAndADamagedObjectGivesWay() throws IOException {
        advance(2, builder().directory(directory), 100_000, 2);
        put("checkpoint-000001.h5", Files.readAllBytes(directory.resolve("checkpoint-000001.h5")));
        byte[] second = Files.readAllBytes(directory.resolve("checkpoint-000002.h5"));
        put("checkpoint-000002.h5", second);
        assertResumes(3, 100_000, 2);

        second[5000] ^= 1;
        put("checkpoint-000002.h5", second);
        put("checkpoint-000003.h5", new byte[0]);
        assertResumes(3, 100_000, 1);
        assertThat(warnings)
                .hasSize(2)
                .last()
                .asString()
                .contains(run() + "/checkpoint-000002.h5", "checksum", "falls back");
    }

    @Test
    void retentionPinsTriggersAndBackgroundCommitsWork() {
        Cairn.Builder builder =
                builder().keepLast(1).checkpointWhen(CheckpointPolicy.onFile(Path.of("now"), Due.CHECKPOINT));
        advance(2, builder, 1000, 1);
        SessionFactory cairn = builder.build();
        Checkpoint first = cairn.latest().orElseThrow();
        cairn.pin(first);
        put("now", new byte[0]);
        on(2, builder, (session, world) -> {
            Line line = Line.of(1000, world);
            line.load(session);
            assertThat(session.checkpointDue()).isEqualTo(Due.CHECKPOINT);
            for (int step = 2; step <= 3; step++) {
                line.moveTo(step);
                session.begin();
                session.commitAsync();
            }
        });

        assertThat(objects())
                .containsExactly("checkpoint-000001.h5", "checkpoint-000001.h5.keep", "checkpoint-000003.h5");
        cairn.unpin(first);
        assertThatThrownBy(cairn::prune)
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("pruneUris()");
        assertThatThrownBy(first::path)
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("uri()");
        assertThat(cairn.pruneUris()).containsExactly(first.uri());
        assertResumes(1, 1000, 3);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aRunNameStaysText() {
        SessionFactory cairn = builder().build().forRun("a b+c%20é?#&");
        try (Session session = cairn.openSession()) {
            Line line = new Line(Block.split(new long[] {10}, 1, 0));
            line.load(session);
            line.commit(session, 1);
        }
        assertThat(objects()).containsExactly("a b+c%20é?#&/checkpoint-000001.h5");
        try (CheckpointReader reader = Cairn.open(cairn.latest().orElseThrow().uri())) {
            reader.verify();
        }
    }

    @Test
    void killsInMidUploadLoseNothingAndLeaveNoUpload() {
        long cells = 30L * MIB_OF_CELLS;
        for (String key : List.of("/notes.bin", "/below/checkpoint-000001.h5", "x/checkpoint-000001.h5")) {
            client.createMultipartUpload(
                    request -> request.bucket(Clients.BUCKET).key(folder + key));
        }
        List<String> others = uploads();
        for (int kill = 1; kill <= 2; kill++) {
            String doomed = CheckpointNames.of(kill + 1L);
            AtomicInteger parts = new AtomicInteger();
            Semaphore reached = new Semaphore(0);
            int fatal = kill + 1;
            proxy.faults = request -> {
                boolean isHeld =
                        request.contains(doomed) && request.contains("partNumber") && parts.incrementAndGet() >= fatal;
                reached.release(isHeld ? 1 : 0);
                return isHeld ? FaultyProxy.Fault.THROTTLE : FaultyProxy.Fault.NONE;
            };
            try (RunningJob job = solver(Engine.THREADS, 2, cells, 9).start()) {
                job.awaitLine("Acknowledged " + kill + ".");
                reached.acquireUninterruptibly();
                job.killAll();
                job.await();
            }
            assertThat(uploads()).hasSize(others.size() + 1);
        }
        proxy.faults = request -> FaultyProxy.Fault.NONE;

        assertResumes(3, cells, 2);
        advance(2, builder(), cells, 1);
        assertThat(uploads()).containsExactlyInAnyOrderElementsOf(others);
    }

    @Test
    void racingJobsNeverOverwriteEachOther() {
        CyclicBarrier completing = new CyclicBarrier(2);
        proxy.faults = request -> {
            if (FaultyProxy.isCompletion(request)) {
                assertDoesNotThrow(() -> completing.await(30, TimeUnit.SECONDS));
            }
            return FaultyProxy.Fault.NONE;
        };
        Map<Long, Long> acknowledged = new ConcurrentHashMap<>();
        AtomicInteger conflicts = new AtomicInteger();
        SessionFactory cairn = builder().build();
        Ranks.threads(2, world -> {
            try (Session session = cairn.openSession(world.split(world.rank(), 0))) {
                Line line = new Line(Block.split(new long[] {1000}, 1, 0));
                line.load(session);
                for (int round = 1; round <= 8; round++) {
                    world.barrier();
                    try {
                        long step = 10L * round + world.rank();
                        assertThat(acknowledged.put(
                                        line.commit(session, step).checkpoint().sequence(), step))
                                .isNull();
                    } catch (ConflictException e) {
                        conflicts.incrementAndGet();
                        session.load();
                    }
                }
            }
        });

        assertThat(conflicts).hasValue(8);
        for (Checkpoint checkpoint : cairn.checkpoints()) {
            try (CheckpointReader reader = Cairn.open(checkpoint.uri())) {
                assertThat(reader.attributes("line")).containsEntry("step", acknowledged.remove(checkpoint.sequence()));
            }
        }
        assertThat(acknowledged).isEmpty();
    }

    @Test
    void passingFailuresOfAnyRequestAreOutlasted() {
        Random random = new Random(1);
        FaultyProxy.Fault[] faults = EnumSet.range(FaultyProxy.Fault.NONE, FaultyProxy.Fault.CUT_REPLY)
                .toArray(FaultyProxy.Fault[]::new);
        proxy.faults =
                request -> random.nextInt(3) == 0 ? faults[random.nextInt(faults.length)] : FaultyProxy.Fault.NONE;
        advance(2, builder().keepLast(2), 30L * MIB_OF_CELLS, 4);
        assertResumes(3, 30L * MIB_OF_CELLS, 4);

        assertThat(objects()).containsExactly("checkpoint-000003.h5", "checkpoint-000004.h5");
    }

    @Test
    void aLostReplyToTheCompletionIsLookedIntoOrElseReported() {
        proxy.faults =
                request -> FaultyProxy.isCompletion(request) ? FaultyProxy.Fault.DROP_REPLY : FaultyProxy.Fault.NONE;
        advance(2, builder(), 1000, 1);

        AtomicBoolean isDown = new AtomicBoolean();
        proxy.faults = request -> isDown.getAndSet(isDown.get() || FaultyProxy.isCompletion(request))
                ? FaultyProxy.Fault.SERVER_ERROR
                : isDown.get() ? FaultyProxy.Fault.DROP_REPLY : FaultyProxy.Fault.NONE;
        Throwable failure = catchThrowable(() -> advance(2, builder().timeout(Duration.ofSeconds(3)), 1000, 1));
        assertThat(failure)
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContainingAll("checkpoint-000002.h5", "500 InternalError");
        assertThat(stackTraceOf(failure)).doesNotContain(S3Server.ACCESS_KEY);
        proxy.faults = request -> FaultyProxy.Fault.NONE;
        assertResumes(1, 1000, 2);
    }

    private static String stackTraceOf(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    @Test
    void aMissingBucketOrWrongKeysAreNeverAFreshStart() {
        assertThatThrownBy(() -> advance(2, builder().location(URI.create("s3://absent/run")), 10, 0))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("s3://absent/run", "NoSuchBucket");
        for (StaticCredentialsProvider keys : List.of(
                Clients.keys("WRONGACCESSKEY", S3Server.SECRET_KEY),
                Clients.keys(S3Server.ACCESS_KEY, "wrong-secret"))) {
            try (S3Client stranger =
                    Clients.to(server.endpoint()).credentialsProvider(keys).build()) {
                Throwable failure = catchThrowable(() -> advance(2, builder().objectStore(S3.using(stranger)), 10, 0));
                assertThat(failure).isInstanceOf(StorageException.class).hasMessageContaining("keys");
                assertThat(stackTraceOf(failure)).doesNotContain("ACCESSKEY", "secret");
            }
        }
    }

    @Test
    void aPartThatChangesOnItsWayIsSentAgain() {
        AtomicInteger parts = new AtomicInteger();
        proxy.faults = request ->
                request.contains("/checkpoint-") && request.contains("partNumber") && parts.getAndIncrement() < 3
                        ? FaultyProxy.Fault.CHANGE_BODY
                        : FaultyProxy.Fault.NONE;
        // This timeout gives a client of its own, which no other test has made wary of the server.
        advance(2, builder().timeout(Duration.ofSeconds(70)), 30L * MIB_OF_CELLS, 1);
        assertThat(parts).hasValueGreaterThan(3);
        assertResumes(3, 30L * MIB_OF_CELLS, 1);
    }
}
