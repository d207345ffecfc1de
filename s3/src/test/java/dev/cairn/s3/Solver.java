package dev.cairn.s3;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.Cairn;
import java.net.URI;
import java.time.Duration;

/** Resumes a {@link Line} in a bucket, and commits up to a step. The arguments are the run, the cells and that step. */
public final class Solver implements RankTask {
    private final String[] args;

    public Solver(String[] args) {
        this.args = args;
    }

    @Override
    public void run(Communicator world) {
        SessionFactory cairn = Cairn.builder()
                .location(URI.create(args[0]))
                .strict()
                .keepLast(2)
                .timeout(Duration.ofMinutes(1))
                .build();
        try (Session session = cairn.openSession(world)) {
            Line line = Line.of(Long.parseLong(args[1]), world);
            System.out.println("Resumes from " + line.load(session) + ".");
            while (line.step < Long.parseLong(args[2])) {
                line.commit(session, line.step + 1);
                System.out.println("Acknowledged " + line.step + ".");
            }
        }
    }
}
