package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.CheckpointNames;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import dev.cairn.testkit.RunningJob;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills one job after another in one directory. The system properties {@code cairn.soak.kills} and
 * {@code cairn.soak.seed} set how many, and which ranks die when.
 */
@Tag("slow")
class KillSoakTest {
    private static final int KEEP = 2;
    private static final int STILL_CELLS = 100_000;

    /** About half of the kills catch a commit under way. If by chance none has, the test goes on until one does. */
    private static final int SPARE_KILLS = 20;

    /** Threads start several times faster than the others. */
    private static final List<Engine> ROTA = List.of(
            Engine.THREADS,
            Engine.MPI,
            Engine.THREADS,
            Engine.MPJ_PROCESSES,
            Engine.THREADS,
            Engine.MPJ_MULTICORE,
            Engine.THREADS,
            Engine.THREADS);

    private final long seed = Long.getLong("cairn.soak.seed", 1);
    private final Random random = new Random(seed);

    @TempDir
    Path directory;

    @TempDir
    Path receipts;

    /** Resumes, and commits until it is killed. Each rank notes every commit that returned in a file of its own. */
    public static final class Writer implements RankTask {
        private final String[] args;

        public Writer(String[] args) {
            this.args = args;
        }

        @Override
        public void run(Communicator world) throws IOException {
            Mode mode = Mode.valueOf(args[3]);
            SessionFactory cairn = Form.valueOf(args[4])
                    .on(mode.on(Runs.in(Path.of(args[0]))))
                    .keepLast(KEEP)
                    .build();
            try (Session session = cairn.openSession(world);
                    RandomAccessFile receipt = new RandomAccessFile(args[1] + "/" + world.rank(), "rw")) {
                Field field = Field.in(session, world);
                // Something for incremental commits to reuse.
                session.bind(
                        "still/cells",
                        Block.split(new long[] {STILL_CELLS}, world),
                        new double[Block.split(new long[] {STILL_CELLS}, world).arrayLength()]);
                if (field.load(session) != Long.parseLong(args[2])) {
                    throw new AssertionError("Resumed from step " + field.step + ", not " + args[2]);
                }
                for (long first = field.step + 1; ; ) {
                    field.commit(session, field.step + 1, mode);
                    receipt.getChannel().write(ByteBuffer.allocate(8).putLong(0, field.step), 0);
                    if (field.step == first) {
                        System.out.println("resumed");
                    }
                }
            }
        }
    }

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS) // Each job has a deadline of its own.
    void noKillLosesAnAcknowledgedCommitOrShowsAPartialFile() throws IOException {
        ROTA.forEach(Engine::require);
        int kills = Integer.getInteger("cairn.soak.kills", 12);
        Map<Engine, Integer> counts = new EnumMap<>(Engine.class);
        long start = System.nanoTime();
        long newest = Field.FRESH;
        int unfinished = 0;
        int kill = 0;
        for (; kill < kills || (unfinished == 0 && kill < kills + SPARE_KILLS); kill++) {
            Engine engine = ROTA.get(kill % ROTA.size());
            List<String> leftovers = hiddenFiles();
            String story = "kill " + kill + " of seed " + seed + " on " + engine + ":\n" + runAndKill(engine, newest);

            long acknowledged = acknowledged();
            List<Long> steps = verifyVisibleFiles(story);
            if (acknowledged > newest) {
                assertThat(hiddenFiles())
                        .as(story)
                        .noneMatch(leftovers::contains)
                        // An attempt in parts has a file and a folder.
                        .hasSizeLessThan(3);
                assertThat(steps).as(story).hasSizeLessThanOrEqualTo(KEEP + 1);
            }
            long found = steps.isEmpty() ? Field.FRESH : steps.get(steps.size() - 1);
            assertThat(found).as(story).isGreaterThanOrEqualTo(Math.max(acknowledged, newest));
            newest = found;
            unfinished += leftovers.containsAll(hiddenFiles()) ? 0 : 1;
            counts.merge(engine, 1, Integer::sum);
        }
        assertThat(unfinished).as("kills that caught a commit under way").isPositive();
        Runs.advance(
                Runs.in(directory)
                        .keepLast(1)
                        .allow(Slip.DROPPED_STATE, "still")
                        .build(),
                1);
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(newest + 1));
        System.out.printf(
                "Soak: %d kills %s, seed %d, %d commits, none lost; %d kills left an unfinished hidden file; %d s%n",
                kill, counts, seed, newest, unfinished, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
    }

    private String runAndKill(Engine engine, long newest) {
        int ranks = engine == Engine.THREADS ? 2 + random.nextInt(3) : 2;
        Job job = Job.of(engine, ranks, Writer.class)
                .arguments(
                        directory,
                        receipts,
                        newest,
                        Mode.values()[random.nextInt(Mode.values().length)],
                        Form.values()[random.nextInt(Form.values().length)])
                .jvmOptions("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
                .environment("OMPI_MCA_odls_base_sigkill_timeout", "0");
        try (RunningJob running = job.start()) {
            running.pids();
            // Some kills hit the restart, or the first commit, which clears the leftovers.
            boolean early = random.nextInt(6) == 0;
            if (!early) {
                running.awaitLine("resumed");
            }
            LockSupport.parkNanos(random.nextLong(TimeUnit.MILLISECONDS.toNanos(early ? 500 : 100)));
            String beforeKill = running.output();
            int victim = random.nextInt(ranks + 1);
            if (victim == ranks) {
                running.killAll();
            } else {
                running.kill(victim);
            }
            JobResult result = running.await();
            assertThat(beforeKill).doesNotContain("Exception");
            assertThat(result.output()).doesNotContain("AssertionError", "damaged");
            assertThat(result.exitCode()).as(result.output()).isNotZero();
            return result.output();
        }
    }

    private List<Long> verifyVisibleFiles(String story) {
        List<Long> steps = new ArrayList<>();
        for (String name : Runs.files(directory)) {
            if (!Runs.isHidden(name) && !CheckpointNames.isFolderOfParts(name)) {
                long step = Field.stepIn(Cairn.open(directory.resolve(name)));
                assertThat(name).as(story).isEqualTo(Runs.name(step));
                steps.add(step);
            }
        }
        return steps;
    }

    private long acknowledged() throws IOException {
        long highest = Field.FRESH;
        for (String rank : Runs.files(receipts)) {
            byte[] bytes = Files.readAllBytes(receipts.resolve(rank));
            highest = Math.max(
                    highest, bytes.length == 0 ? 0 : ByteBuffer.wrap(bytes).getLong());
        }
        return highest;
    }

    private List<String> hiddenFiles() {
        return Runs.files(directory).stream().filter(Runs::isHidden).toList();
    }
}
