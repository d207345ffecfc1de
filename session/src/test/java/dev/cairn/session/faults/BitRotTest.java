package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Compression;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.storage.internal.store.ChunkRecord;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Flips a bit in every byte of a checkpoint, then several at once, and cuts it short. */
@Tag("slow")
class BitRotTest {
    private static final int LEAST_TRIALS = 10_000;
    private static final int CUTS_AND_BURSTS = 3000;

    @ParameterizedTest
    @EnumSource(names = {"PLAIN", "DEFLATE", "ASYNC_ZSTD"})
    void eachGivesTheRightValuesOrADamageError(Mode mode, @TempDir Path directory) {
        String output = Job.of(Engine.THREADS, 1, Trials.class)
                .arguments(directory, mode)
                .jvmOptions("-Xmx48m", "-XX:+ExitOnOutOfMemoryError", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off")
                .deadline(Duration.ofMinutes(4))
                .run()
                .successfulOutput();
        assertThat(output).contains("all others were found");
        System.out.print(output);
    }

    static final class Trials {
        private final Path directory;
        private final Path file;
        private final SessionFactory cairn;
        private final Random random = new Random(1);
        /** The bytes that mean something: all but the gaps between extents and after chunks. */
        private final BitSet used = new BitSet();

        private final Mode mode;
        /** Enough of them to be compressed, where anything is. */
        private final int[] entries;

        private Trials(Path directory, Mode mode) {
            this.mode = mode;
            entries =
                    mode.compresses() ? IntStream.range(0, 1100).map(i -> i / 9).toArray() : new int[] {2, 3, 5};
            this.directory = directory;
            file = directory.resolve(Runs.name(1));
            cairn = Runs.in(directory).build();
        }

        public static void main(String[] args) throws IOException {
            new Trials(Path.of(args[0]), Mode.valueOf(args[1])).run();
        }

        private void run() throws IOException {
            byte[] sound = commit();
            int trials = mode.compresses()
                    ? sound.length + CUTS_AND_BURSTS / 10
                    : Math.max(LEAST_TRIALS, sound.length + CUTS_AND_BURSTS);
            int cuts = 0;
            int harmless = 0;
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                for (int trial = 0; trial < trials; trial++) {
                    boolean cut = trial >= sound.length && trial % 2 == 0;
                    byte[] bytes = Arrays.copyOf(sound, cut ? random.nextInt(sound.length) : sound.length);
                    int[] places = trial < sound.length
                            ? new int[] {trial}
                            : random.ints(cut ? 0 : 2 + random.nextInt(7), 0, sound.length)
                                    .distinct()
                                    .toArray();
                    for (int place : places) {
                        bytes[place] ^= (byte) (1 << random.nextInt(8));
                    }
                    channel.write(ByteBuffer.wrap(bytes), 0);
                    channel.truncate(bytes.length);
                    boolean matters = cut || IntStream.of(places).anyMatch(used::get);
                    try {
                        check(matters, trial % 16 == 0 ? 3 : 1);
                    } catch (RuntimeException | AssertionError e) {
                        throw new AssertionError(bytes.length + " bytes, flipped at " + Arrays.toString(places), e);
                    }
                    cuts += cut ? 1 : 0;
                    harmless += matters ? 0 : 1;
                }
            }
            System.out.printf(
                    "Damage: %d trials on %d bytes, %d of them cuts; %d hit only gaps, and all others were found%n",
                    trials, sound.length, cuts, harmless);
        }

        private byte[] commit() throws IOException {
            Queue<Operation> log = new ConcurrentLinkedQueue<>();
            SessionFactory writer = mode.on(Runs.in(directory))
                    .alignment(64)
                    .layer(Trap.recordingTo(log))
                    .build();
            Ranks.threads(Specimen.PIECES, world -> {
                try (Session session = writer.openSession(world)) {
                    Specimen.Table table = new Specimen.Table();
                    table.entries = entries.clone();
                    session.persist(table);
                    session.persist(new Specimen(world.rank()).filled());
                    session.begin();
                    session.tag("case", "rot");
                    mode.commit(session, () -> Arrays.fill(table.entries, -1));
                }
            });
            log.stream()
                    .filter(operation -> operation.kind() == Operation.Kind.WRITE)
                    .forEach(write -> used.set((int) write.offset(), (int) write.offset() + write.length()));
            for (ChunkRecord chunk : Damage.chunksOf(file)) {
                int end = (int) chunk.offset() + chunk.length();
                used.clear(end, (end + 7) / 8 * 8);
            }
            return Files.readAllBytes(file);
        }

        private void check(boolean matters, int ranks) {
            assertThat(findsDamage(() -> load(ranks))).as("load() finds damage").isEqualTo(matters);
            assertThat(findsDamage(this::read)).as("a reader finds damage").isEqualTo(matters);
        }

        private static boolean findsDamage(Runnable reading) {
            try {
                reading.run();
                return false;
            } catch (DamagedCheckpointException e) {
                return true;
            }
        }

        private void load(int ranks) {
            Ranks.threads(ranks, world -> {
                try (Session session = cairn.openSession(world)) {
                    Specimen.Table table = new Specimen.Table();
                    List<Specimen> pieces = IntStream.range(0, Specimen.PIECES)
                            .filter(piece -> piece % ranks == world.rank())
                            .mapToObj(Specimen::new)
                            .toList();
                    session.persist(table);
                    pieces.forEach(session::persist);
                    assertThat(session.load().orElseThrow().tags()).isEqualTo(Map.of("case", "rot"));
                    pieces.forEach(Specimen::assertRight);
                    assertThat(table.entries).isEqualTo(entries);
                }
            });
        }

        /** Values come before the full check, since a reader must not need that to be right. */
        private void read() {
            try (CheckpointReader reader = Cairn.open(file)) {
                assertThat(reader.attributes("/")).isEqualTo(Map.of("case", "rot"));
                for (int piece = 0; piece < Specimen.PIECES; piece++) {
                    new Specimen(piece).readFrom(reader).assertRight();
                }
                int[] read = new int[entries.length];
                reader.read("table/entries", Rows.of(read.length), read);
                assertThat(read).isEqualTo(entries);
                assertThat(reader.compression("table/entries").equals(Compression.NONE))
                        .isEqualTo(!mode.compresses());
                reader.verify();
            }
        }
    }
}
