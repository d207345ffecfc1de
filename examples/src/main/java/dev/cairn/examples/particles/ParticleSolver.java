package dev.cairn.examples.particles;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.examples.common.Clock;
import dev.cairn.examples.common.Run;
import java.util.List;
import java.util.stream.IntStream;

/** Objects that come and go: patches migrate between ranks, and a restart lets Cairn create and deal them. */
public final class ParticleSolver {
    private ParticleSolver() {}

    /** Runs the two-stream instability on {@code run.size()} patches. Collective. */
    public static void solve(Communicator world, Run run) {
        try (Session session = run.cairn().openSession(world)) {
            Clock clock = new Clock(run);
            session.persist(clock);
            List<Patch> patches;
            if (session.load().isPresent()) {

                patches = session.load(Patch.class);
            } else {
                patches = IntStream.iterate(
                                world.rank(), number -> number < run.size(), number -> number + world.size())
                        .mapToObj(number -> Patch.initial(number, run.size()))
                        .toList();
                patches.forEach(session::persist);
            }
            Plasma plasma = new Plasma(world, run.size(), patches);
            Runnable rebalance = () -> {
                int moved = plasma.rebalance(session);
                if (moved > 0 && world.rank() == 0) {
                    System.out.println("Moved " + moved + " of " + run.size() + " patches to other ranks.");
                }
            };
            run.advance(world, session, () -> clock.step, rebalance, () -> {
                plasma.advance();
                clock.step++;
            });
        }
    }
}
