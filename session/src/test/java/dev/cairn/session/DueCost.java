package dev.cairn.session;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Due;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;

/** Prints what a call of {@code checkpointDue()} costs, beside a barrier. Start it with {@code Launcher --engine mpi}. */
public final class DueCost {
    private static final int CALLS = 20_000;

    private DueCost() {}

    public static void main(String[] args) {
        SessionFactory cairn = Cairn.builder()
                .directory(Path.of("out"))
                .checkpointWhen(CheckpointPolicy.every(Duration.ofHours(1))
                        .or(CheckpointPolicy.before(Instant.now().plus(Duration.ofDays(1))))
                        .or(CheckpointPolicy.onSignal("USR1", Due.CHECKPOINT))
                        .or(CheckpointPolicy.onFile(Path.of("STOP"), Due.CHECKPOINT_AND_STOP)))
                .build();
        Ranks.mpi(world -> {
            try (Session session = cairn.openSession(world)) {
                double due = medianMicros(session::checkpointDue);
                double barrier = medianMicros(world::barrier);
                if (world.rank() == 0) {
                    System.out.printf("checkpointDue() %.1f us, barrier() %.1f us%n", due, barrier);
                }
            }
        });
    }

    private static double medianMicros(Runnable call) {
        double[] rounds = new double[11];
        for (int round = 0; round < rounds.length; round++) {
            long start = System.nanoTime();
            for (int i = 0; i < CALLS; i++) {
                call.run();
            }
            rounds[round] = (System.nanoTime() - start) / 1e3 / CALLS;
        }
        Arrays.sort(rounds);
        return rounds[rounds.length / 2];
    }
}
