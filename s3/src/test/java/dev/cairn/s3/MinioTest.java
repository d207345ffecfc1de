package dev.cairn.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Parts;
import dev.cairn.api.Rows;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.S3Server;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;

/** The contract on MinIO, and what needs only one server. */
class MinioTest extends ServerContract {
    MinioTest() {
        super(S3Server.Kind.MINIO);
    }

    @Test
    void aKilobyteOnAThousandRanksStaysSmall() {
        on(1000, builder().objectStore(S3.using(client)), (session, world) -> {
            session.bind("marks", Block.split(new long[] {1000}, world), new byte[] {(byte) world.rank()});
            session.begin();
            assertThat(session.commit().checkpoint().size()).isLessThan(1 << 20);
        });
        try (CheckpointReader reader = Cairn.open(URI.create(run() + "/checkpoint-000001.h5"))) {
            byte[] marks = new byte[1000];
            reader.read("marks", Rows.of(1000), marks);
            reader.verify();
            assertThat(marks[999]).isEqualTo((byte) 999);
        }
    }

    @Test
    void aRankNeedsAtMost128MebibytesBeyondItsState() {
        // A load takes direct memory and little heap, and a commit the reverse. The JVM and the SDK have their share of
        // the heap too.
        for (int steps = 1; steps <= 2; steps++) {
            assertThat(solver(Engine.THREADS, 1, 256L * MIB_OF_CELLS, steps)
                            .fullSpeed()
                            .jvmOptions("-XX:+UseG1GC", "-Xmx352m", "-XX:MaxDirectMemorySize=32m")
                            .run()
                            .successfulOutput())
                    .contains("Acknowledged " + steps);
        }
    }

    @Test
    void aListingOfSeveralPagesFindsTheNewest() {
        advance(1, builder(), 10, 1);
        IntStream.range(0, 1100).parallel().forEach(number -> put("a-" + number, new byte[0]));
        assertResumes(2, 10, 1);
    }

    @Test
    void aServerThatIgnoresTheConditionIsFoundOut() {
        ExecutionInterceptor deaf = new ExecutionInterceptor() {
            @Override
            public SdkRequest modifyRequest(
                    software.amazon.awssdk.core.interceptor.Context.ModifyRequest context,
                    ExecutionAttributes attributes) {
                return context.request() instanceof CompleteMultipartUploadRequest request
                        ? request.toBuilder().ifNoneMatch(null).build()
                        : context.request();
            }
        };
        try (S3Client ignoring = Clients.to(server.endpoint())
                .overrideConfiguration(settings -> settings.addExecutionInterceptor(deaf))
                .build()) {
            assertThatThrownBy(() -> advance(2, builder().objectStore(S3.using(ignoring)), 10, 1))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll("ignores If-None-Match", "OVERWRITING_SERVER");
            assertThat(objects()).isEmpty();
            advance(2, builder().objectStore(S3.using(ignoring)).allow(Slip.OVERWRITING_SERVER), 10, 1);
        }
        assertResumes(1, 10, 1);
    }

    @Test
    void aListingThatIsTakenForAMissingObjectIsNoFirstRun() {
        proxy.faults =
                request -> request.contains("list-type") ? FaultyProxy.Fault.NO_SUCH_KEY : FaultyProxy.Fault.NONE;
        assertThatThrownBy(() -> assertResumes(1, 10, 0))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("endpoint");
    }

    @Test
    void anOutageEndsTheCommitWithinTheTimeoutAndTheSessionGoesOn() {
        on(2, builder().timeout(Duration.ofSeconds(4)), (session, world) -> {
            Line line = Line.of(30L * MIB_OF_CELLS, world);
            line.load(session);
            proxy.faults =
                    request -> request.contains("partNumber") ? FaultyProxy.Fault.THROTTLE : FaultyProxy.Fault.NONE;
            assertThatThrownBy(() -> line.commit(session, 1))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll("503 SlowDown", "tries");
            world.barrier();
            assertThat(uploads()).isEmpty();
            world.barrier();
            proxy.faults = request -> FaultyProxy.Fault.NONE;
            Thread.currentThread().interrupt();
            line.commit(session, 1);
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @Test
    void objectsCanBeImportedAndJoinedInBothDirections() {
        advance(2, builder().directory(directory.resolve("parts")).parts(Parts.perRank()), 12L * MIB_OF_CELLS, 1);
        URI object = URI.create(run() + "/start.h5");
        Cairn.join(directory.resolve("parts/checkpoint-000001.h5").toUri(), object);
        Cairn.join(object, directory.resolve("back.h5").toUri());

        assertThatThrownBy(() -> Cairn.join(directory.resolve("back.h5").toUri(), object))
                .hasMessageContaining("exists already");
        for (URI file : List.of(object, directory.resolve("back.h5").toUri())) {
            on(3, builder(), (session, world) -> {
                Line line = Line.of(12L * MIB_OF_CELLS, world);
                session.persist(line);
                session.importFrom(file);
                assertThat(line.checkedStep()).isEqualTo(1);
            });
        }
    }

    @Test
    void aPartGoesUnsignedOnlyWhileTheServerRepeatsItsChecksum() {
        // Each timeout has a client of its own, which has yet to meet the server.
        Cairn.Builder builder = builder().timeout(Duration.ofSeconds(71));
        advance(1, builder, 10, 1);
        assertThat(takeParts()).first().matches(MinioTest::isSigned);
        advance(1, builder, 10, 1);
        assertThat(takeParts()).isNotEmpty().noneMatch(MinioTest::isSigned);
        proxy.faults = request -> FaultyProxy.Fault.HIDE_CHECKSUM;
        advance(1, builder, 10, 1);
        List<String> parts = takeParts();
        assertThat(parts.get(0)).matches(head -> !isSigned(head));
        assertThat(parts.get(1)).startsWith(parts.get(0).lines().findFirst().orElseThrow());
        assertThat(parts.subList(1, parts.size())).allMatch(MinioTest::isSigned);
        assertResumes(2, 10, 3);
    }

    @Test
    void aServerThatRefusesChecksumsGetsPartsWithoutThem() {
        AtomicInteger parts = new AtomicInteger();
        proxy.faults = request -> request.contains("partNumber") && parts.getAndIncrement() == 0
                ? FaultyProxy.Fault.NOT_IMPLEMENTED
                : FaultyProxy.Fault.NONE;
        advance(1, builder().timeout(Duration.ofSeconds(72)), 10, 1);
        assertThat(takeParts())
                .allMatch(MinioTest::isSigned)
                .filteredOn(head -> head.contains("x-amz-checksum-crc32"))
                .hasSize(1);
        assertResumes(2, 10, 1);
    }

    @Test
    void aServerThatForbidsUnsignedPartsGetsThemSigned() {
        Cairn.Builder builder = builder().timeout(Duration.ofSeconds(73));
        advance(1, builder, 10, 1);
        takeParts();
        proxy.faults = request -> isSigned(proxy.heads.get(proxy.heads.size() - 1)) || !request.contains("partNumber")
                ? FaultyProxy.Fault.NONE
                : FaultyProxy.Fault.DENY;
        advance(1, builder, 10, 1);
        assertThat(takeParts()).filteredOn(head -> !isSigned(head)).hasSize(1);
        assertResumes(2, 10, 2);
    }

    private List<String> takeParts() {
        List<String> parts =
                proxy.heads.stream().filter(head -> head.contains("partNumber")).toList();
        proxy.heads.clear();
        return parts;
    }

    private static boolean isSigned(String head) {
        return !head.contains("UNSIGNED-PAYLOAD");
    }
}
