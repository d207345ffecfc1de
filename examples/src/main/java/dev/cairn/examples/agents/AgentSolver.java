package dev.cairn.examples.agents;

import dev.cairn.api.Block;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.examples.common.Clock;
import dev.cairn.examples.common.Run;

/** Objects as an agent model holds them: a list of two kinds, with births and deaths, and a generator on each rank. */
public final class AgentSolver {
    private AgentSolver() {}

    /** Runs on {@code run.size()} islands. Collective. */
    public static void solve(Communicator world, Run run) {
        Clock clock = new Clock(run);
        Archipelago archipelago = new Archipelago(Block.split(new long[] {run.size()}, world), world.rank());
        try (Session session = run.cairn().openSession(world)) {
            session.persist(clock);
            session.persist(archipelago);
            if (session.load().isEmpty()) {
                archipelago.populate();
            }
            run.advance(world, session, () -> clock.step, () -> {
                archipelago.advance();
                clock.step++;
            });
        }
    }
}
