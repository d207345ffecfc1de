package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.mpi.internal.Transport;
import dev.cairn.mpi.internal.Transport.Arrival;
import dev.cairn.mpi.internal.Transport.BulkSend;
import dev.cairn.mpi.internal.Transport.ControlMessage;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One rank's part in the checks that every transport must pass, on three ranks or more. */
final class TransportContract {
    static final Map<String, Consumer<TransportContract>> CHECKS = new LinkedHashMap<>();

    static {
        // First, while connections may still have to be made.
        CHECKS.put("short messages arrive while the sender sleeps", TransportContract::senderSleeps);
        CHECKS.put("messages of any length keep their order", TransportContract::lengths);
        CHECKS.put("many messages keep their order", TransportContract::manyMessages);
        CHECKS.put("all send to all", TransportContract::allToAll);
        CHECKS.put("a transfer is not done before it is received", TransportContract::synchronous);
        CHECKS.put("tags are kept apart", TransportContract::tags);
        CHECKS.put("an interrupted thread can send", TransportContract::interrupted);
        CHECKS.put("the application's messages are undisturbed", TransportContract::undisturbed);
    }

    /** Messages on the application's own communicator. Each call returns a test of completion. */
    interface Application {
        BooleanSupplier send(int to, ByteBuffer direct);

        BooleanSupplier receiveAny(ByteBuffer direct);
    }

    private final Transport transport;
    private final Application application;
    private final Path folder;
    private final int rank;
    private final int size;
    private final List<Queue<byte[]>> inbox = new ArrayList<>();

    TransportContract(Transport transport, Application application, Path folder) {
        this.transport = transport;
        this.application = application;
        this.folder = folder;
        rank = transport.rank();
        size = transport.size();
        IntStream.range(0, size).forEach(from -> inbox.add(new ArrayDeque<>()));
    }

    void run() {
        CHECKS.forEach((name, check) -> {
            check.accept(this);
            barrier();
            System.out.print("rank " + rank + " of " + size + " passed: " + name + "\n");
        });
        await(transport::isFlushed);
    }

    private void senderSleeps() {
        Path arrived = folder.resolve("arrived");
        int count = 2000;
        if (rank == 0) {
            IntStream.range(0, count).forEach(i -> transport.post(size - 1, noise(200, i)));
            while (!Files.exists(arrived)) {
                LockSupport.parkNanos(1_000_000);
            }
        } else if (rank == size - 1) {
            IntStream.range(0, count).forEach(i -> expect(0, noise(200, i)));
            assertThat(arrived.toFile().mkdir()).isTrue();
        }
    }

    private void lengths() {
        int full = ControlMessages.SEGMENT_BYTES;
        int[] lengths = {0, 1, 20_000_000, 0, 3, full - 1, full, 0, full + 1, 2 * full, 70_001, 5};
        for (int length : lengths) {
            transport.post(rank, noise(length, rank));
            transport.post((rank + 1) % size, noise(length, rank));
        }
        for (int from : new int[] {(rank + size - 1) % size, rank}) {
            IntStream.of(lengths).forEach(length -> expect(from, noise(length, from)));
        }
    }

    private void manyMessages() {
        for (int i = 0; i < 500; i++) {
            for (int to = 0; to < size; to++) {
                transport.post(to, noise(i % 50 == 0 ? 200_000 : i, rank * size + to));
            }
        }
        for (int from = 0; from < size; from++) {
            for (int i = 0; i < 500; i++) {
                expect(from, noise(i % 50 == 0 ? 200_000 : i, from * size + rank));
            }
        }
    }

    private void allToAll() {
        ByteBuffer room =
                ByteBuffer.allocateDirect(Transport.MAX_BULK_BYTES).limit(9).position(5);
        int[] lengths = {0, 13, 1 << 20, Transport.MAX_BULK_BYTES, 100_003};
        List<BulkSend> transfers = new ArrayList<>();
        for (int length : lengths) {
            for (int to = 0; to < size; to++) {
                transfers.add(transport.sendBulk(to, 1, direct(noise(length, rank * size + to))));
            }
        }
        int[] received = new int[size];
        for (int i = 0; i < transfers.size(); i++) {
            Arrival arrival = receiveBulk(1, room);
            assertSame(
                    contents(room, arrival), noise(lengths[received[arrival.from()]++], arrival.from() * size + rank));
        }
        assertThat(List.of(room.position(), room.limit())).containsExactly(5, 9);
        transfers.forEach(transfer -> await(transfer::isDone));
    }

    private void synchronous() {
        List<BulkSend> transfers = List.of(
                transport.sendBulk(rank, 2, direct(noise(8, 0))),
                transport.sendBulk((rank + 1) % size, 2, direct(noise(8, 0))));
        for (int round = 0; round < 20; round++) {
            assertThat(transfers).noneMatch(BulkSend::isDone);
            barrier();
        }
        ByteBuffer room = ByteBuffer.allocateDirect(8);
        assertThat(List.of(receiveBulk(2, room).from(), receiveBulk(2, room).from()))
                .containsOnly(rank, (rank + size - 1) % size);
        transfers.forEach(transfer -> await(transfer::isDone));
        assertThat(transfers).allMatch(BulkSend::isDone);
    }

    private void tags() {
        int[] tags = {3, Transport.MAX_TAG, 4};
        List<BulkSend> transfers = IntStream.of(tags)
                .mapToObj(tag -> transport.sendBulk((rank + 1) % size, tag, direct(noise(300_000, tag))))
                .toList();
        barrier();
        assertThat(transport.receiveBulk(5, ByteBuffer.allocateDirect(300_000))).isNull();
        Map<Integer, ByteBuffer> open = new TreeMap<>(Comparator.reverseOrder());
        IntStream.of(tags).forEach(tag -> open.put(tag, ByteBuffer.allocateDirect(300_000)));
        await(() -> {
            open.entrySet().removeIf(room -> {
                Arrival arrival = transport.receiveBulk(room.getKey(), room.getValue());
                if (arrival != null) {
                    assertSame(contents(room.getValue(), arrival), noise(300_000, room.getKey()));
                }
                return arrival != null;
            });
            return open.isEmpty();
        });
        transfers.forEach(transfer -> await(transfer::isDone));
    }

    private void interrupted() {
        Thread.currentThread().interrupt();
        transport.post((rank + 1) % size, noise(10, 0));
        transport.idle(Long.MAX_VALUE);
        assertThat(Thread.interrupted()).isTrue();
        expect((rank + size - 1) % size, noise(10, 0));
    }

    private void undisturbed() {
        ByteBuffer room = ByteBuffer.allocateDirect(4);
        ByteBuffer message = ByteBuffer.allocateDirect(4).putInt(0, 100 + rank);
        int previous = (rank + size - 1) % size;

        BooleanSupplier sent = application.send((rank + 1) % size, message);
        barrier();
        await(application.receiveAny(room));
        await(sent);
        assertThat(room.getInt(0)).isEqualTo(100 + previous);

        BooleanSupplier received = application.receiveAny(room);
        barrier();
        assertThat(received.getAsBoolean()).isFalse();
        barrier();
        sent = application.send((rank + 1) % size, message.putInt(0, 200 + rank));
        await(received);
        await(sent);
        assertThat(room.getInt(0)).isEqualTo(200 + previous);
    }

    private void barrier() {
        IntStream.range(0, size).forEach(to -> transport.post(to, noise(2, -1)));
        IntStream.range(0, size).forEach(from -> expect(from, noise(2, -1)));
    }

    private void expect(int from, byte[] expected) {
        while (inbox.get(from).isEmpty()) {
            ControlMessage packet = transport.collect();
            if (packet == null) {
                transport.idle(100_000);
            } else {
                inbox.get(packet.from()).add(packet.bytes());
            }
        }
        assertSame(inbox.get(from).remove(), expected);
    }

    private Arrival receiveBulk(int tag, ByteBuffer room) {
        Arrival[] arrival = new Arrival[1];
        await(() -> (arrival[0] = transport.receiveBulk(tag, room)) != null);
        return arrival[0];
    }

    private void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            transport.idle(100_000);
        }
    }

    private static void assertSame(byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("first wrong byte of %d", expected.length)
                .isEqualTo(-1);
    }

    private static byte[] contents(ByteBuffer room, Arrival arrival) {
        byte[] bytes = new byte[arrival.length()];
        room.duplicate().clear().get(bytes);
        return bytes;
    }

    /** A buffer whose remaining bytes start past its first. */
    private static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length + 10)
                .put(3, bytes)
                .position(3)
                .limit(3 + bytes.length);
    }

    private static byte[] noise(int length, int seed) {
        byte[] bytes = new byte[length];
        new SplittableRandom(31L * seed + length).nextBytes(bytes);
        return bytes;
    }
}
