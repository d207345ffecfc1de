package dev.cairn.cli.plot;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Checkpoints to draw. */
final class Samples {
    private Samples() {}

    static Path commit(Path directory, int ranks, BiConsumer<Session, Communicator> writer) {
        SessionFactory cairn = Cairn.builder()
                .directory(directory)
                .timeout(Duration.ofMinutes(1))
                .trace(directory)
                .build();
        Ranks.threads(ranks, world -> {
            try (Session session = cairn.openSession(world)) {
                session.begin();
                writer.accept(session, world);
                session.commit();
            }
        });
        List<Checkpoint> all = cairn.checkpoints();
        return all.get(all.size() - 1).path();
    }

    /** A checkpoint of the one array {@code /a}. */
    static Path array(Path directory, Object values, long... shape) {
        return commit(directory, 1, (session, world) -> session.write("/a", Block.split(shape, world), values));
    }

    static double[] counting(int cells) {
        return IntStream.range(0, cells).asDoubleStream().toArray();
    }
}
