package dev.cairn.examples.multiblock;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.examples.common.Clock;
import dev.cairn.examples.common.Halo;
import dev.cairn.examples.common.Run;
import java.util.List;

/** Uneven ranks: each persists the zones that it has, be they none, one or several. */
public final class MultiblockSolver {
    private MultiblockSolver() {}

    /** Runs with an inlet of {@code run.size()} cells in length. Collective. */
    public static void solve(Communicator world, Run run) {
        List<Part> parts = Part.layOut(run.size(), world.size());
        Halo halo =
                Halo.between(parts.stream().map(part -> part.tile(run.size())).toList(), world);
        List<Zone> zones = parts.stream()
                .filter(part -> part.rank() == world.rank())
                .map(part -> new Zone(part.zone(), part.block().withGhosts(1), (double) part.x(), (double) part.y()))
                .toList();
        double[][] displacements = zones.stream().map(zone -> zone.displacement).toArray(double[][]::new);
        Clock clock = new Clock(run);

        try (Session session = run.cairn().openSession(world)) {
            session.persist(clock);
            zones.forEach(session::persist);
            if (session.load().isEmpty()) {
                zones.forEach(Zone::initialise);
            }
            run.advance(world, session, () -> clock.step, () -> {
                halo.exchange(displacements);
                zones.forEach(Zone::advance);
                clock.step++;
            });
        }
    }
}
