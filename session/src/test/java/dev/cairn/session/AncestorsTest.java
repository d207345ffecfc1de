package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointNames;
import dev.cairn.api.Session;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs with more ancestors than a checkpoint lists one by one. */
class AncestorsTest extends OnThreads {
    @Checkpointed("clock")
    static final class Clock {
        @Attribute
        long step;
    }

    private void advance(int sessions, int commits) {
        for (int number = 0; number < sessions; number++) {
            try (Session session = cairn.openSession()) {
                Clock clock = new Clock();
                session.persist(clock);
                session.load();
                for (int step = 0; step < commits; step++) {
                    clock.step++;
                    commit(session);
                }
            }
        }
    }

    private long summaryBytes() {
        return Long.parseLong(
                Judges.h5py("import sys, h5py; print(h5py.File(sys.argv[1])['.cairn/summary'].size)", newest())
                        .strip());
    }

    private List<Long> sequences() {
        return cairn.checkpoints().stream().map(Checkpoint::sequence).toList();
    }

    private Path file(long sequence) {
        return directory.resolve(CheckpointNames.of(sequence));
    }

    @ParameterizedTest
    @CsvSource({"1, 260", "260, 1"})
    void theSummaryStaysSmallAndRetentionStillReachesEveryAncestor(int sessions, int commits) {
        advance(sessions, commits);
        assertThat(summaryBytes()).isLessThan(4000);

        assertThat(builder().keepLast(2).build().prunable()).hasSize(258);
        cairn = builder().keepLast(2).build();
        advance(1, 1);

        assertThat(sequences()).containsExactly(260L, 261L);
    }

    @Test
    void aHoleHidesNoAncestorAndAStrangerIsNone(@TempDir Path elsewhere) throws IOException {
        cairn = builder().directory(elsewhere).build();
        advance(1, 5);
        Path stranger = newest();
        cairn = builder().build();
        advance(1, 230);
        for (long sequence = 10; sequence < 229; sequence++) {
            Files.delete(file(sequence));
        }
        Files.copy(stranger, file(5), StandardCopyOption.REPLACE_EXISTING);

        builder().keepLast(2).build().prune();

        assertThat(sequences()).containsExactly(5L, 229L, 230L);
    }

    @Test
    void aRestartFallsBackBeyondTheAncestorsThatAreListed() throws IOException {
        advance(120, 1);
        for (long sequence = 10; sequence <= 120; sequence++) {
            try (FileChannel file = FileChannel.open(file(sequence), StandardOpenOption.WRITE)) {
                file.write(ByteBuffer.wrap(new byte[] {-1, -1}), file.size() - 2);
            }
        }

        assertThat(restore(new Clock()).step).isEqualTo(9);
    }

    @Test
    void anOldAncestorThatCannotBeReadStopsNoLoad() {
        advance(100, 1);
        cairn = builder()
                .layer((below, rank) -> new ForwardingStorage(below) {
                    @Override
                    public StorageFile openToRead(Path path) throws IOException {
                        if (CheckpointNames.sequenceOf(path).orElse(100) < 50) {
                            throw new IOException("Permission denied");
                        }
                        return super.openToRead(path);
                    }
                })
                .build();

        assertThat(restore(new Clock()).step).isEqualTo(100);
    }
}
