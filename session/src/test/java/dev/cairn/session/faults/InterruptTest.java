package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Communicator;
import dev.cairn.api.Compression;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An interrupt changes nothing in a call, and is still pending after it. */
class InterruptTest {
    private static final int STEPS = 6;

    @TempDir
    Path directory;

    /** Commits and loads while another thread interrupts it without end, and returns with the flag set. */
    public static final class Pestered implements RankTask {
        private final SessionFactory cairn;

        public Pestered(String[] args) {
            cairn = Runs.in(Path.of(args[0]))
                    .compression(Compression.deflate(1))
                    .build();
        }

        @Override
        public void run(Communicator world) {
            Thread rank = Thread.currentThread();
            CompletableFuture<Void> done = new CompletableFuture<>();
            CompletableFuture<Void> pest = CompletableFuture.runAsync(
                    () -> {
                        while (!done.isDone()) {
                            rank.interrupt();
                            LockSupport.parkNanos(200_000);
                        }
                    },
                    work -> new Thread(work).start());
            try (Session session = cairn.openSession(world)) {
                Field field = Field.in(session, world);
                for (int step = 1; step <= STEPS; step++) {
                    field.commit(session, step);
                    assertThat(field.load(session)).isEqualTo(step);
                }
            } finally {
                done.complete(null);
                pest.join();
            }
            rank.interrupt();
        }
    }

    @ParameterizedTest
    @EnumSource
    void interruptsAtAnyMomentDisturbNoEngine(Engine engine) {
        Job.of(engine, 2, Pestered.class).arguments(directory).run().successfulOutput();

        assertThat(Runs.restart(Runs.in(directory).build())).isEqualTo(STEPS);
    }

    @Test
    @Timeout(60)
    void anInterruptedRankSavesAndStops() {
        Runs.on(3, Runs.in(directory).build(), (world, session, field) -> {
            if (world.rank() == 1) {
                Thread.currentThread().interrupt();
            }
            field.commit(session, 1);
            session.begin();
            session.commitAsync().join();
            assertThat(field.load(session)).isEqualTo(1);
            world.barrier();
            assertThat(Thread.currentThread().isInterrupted()).isEqualTo(world.rank() == 1);
        });
    }

    @Test
    @Timeout(60)
    void aReaderOutlivesAnInterrupt() {
        Runs.advance(Runs.in(directory).build(), 1);
        CheckpointReader reader = Cairn.open(directory.resolve(Runs.name(1)));
        Thread.currentThread().interrupt();
        try {
            reader.verify();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }

        assertThat(Field.stepIn(reader)).isEqualTo(1);
    }
}
