package dev.cairn.examples.heat;

import dev.cairn.api.Block;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.examples.common.Halo;
import dev.cairn.examples.common.Halo.Tile;
import dev.cairn.examples.common.Run;
import java.util.List;
import java.util.stream.IntStream;

/** The plainest use of Cairn: each rank persists one object, and a load fills it. */
public final class HeatSolver {
    private HeatSolver() {}

    /** Runs on a cube of {@code run.size()} cells a side. Collective. */
    public static void solve(Communicator world, Run run) {
        long[] shape = {run.size(), run.size(), run.size()};
        List<Tile> tiles = IntStream.range(0, world.size())
                .mapToObj(rank ->
                        new Tile(rank, Block.split(shape, world.size(), rank).withGhosts(1)))
                .toList();
        Halo halo = Halo.between(tiles, world);
        Heat heat = new Heat(tiles.get(world.rank()).block());

        try (Session session = run.cairn().openSession(world)) {
            session.persist(heat);
            if (session.load().isEmpty()) {
                heat.initialise();
            }
            run.advance(world, session, () -> heat.step, () -> {
                halo.exchange(heat.temperature);
                heat.advance();
            });
        }
    }
}
