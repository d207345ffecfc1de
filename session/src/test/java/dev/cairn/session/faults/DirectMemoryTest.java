package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Compression;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectMemoryTest {
    /** Has room for the buffers of a few sessions, and no collection to make more. */
    public static final class ManySessions {
        public static void main(String[] args) {
            AtomicBoolean full = new AtomicBoolean();
            SessionFactory cairn = Runs.in(Path.of(args[0]))
                    .keepLast(1)
                    .compression(Compression.deflate(1))
                    .layer(Trap.before(
                            operation -> operation.is(1, Kind.WRITE) && full.getAndSet(false),
                            Trap.failing("Disk full")))
                    .build();
            for (int turn = 1; turn <= 30; turn++) {
                Runs.on(2, cairn, (world, session, field) -> {
                    long step = field.load(session) + 1;
                    field.moveTo(step);
                    session.begin();
                    session.commitAsync().join();
                    full.compareAndSet(false, world.rank() == 1);
                    assertThatThrownBy(() -> field.commit(session, step)).isInstanceOf(StorageException.class);
                });
                Field.stepIn(Cairn.open(cairn.checkpoints().get(0).path()));
            }
        }
    }

    @Test
    void closedSessionsAndReadersKeepNone(@TempDir Path directory) {
        String output = Job.of(Engine.THREADS, 1, ManySessions.class)
                .jvmOptions("-XX:MaxDirectMemorySize=2m", "-XX:+DisableExplicitGC", "-Xms1g", "-Xmn900m")
                .arguments(directory)
                .run()
                .successfulOutput();

        assertThat(output).doesNotContain("MaxDirectMemorySize", "WARNING");
    }
}
