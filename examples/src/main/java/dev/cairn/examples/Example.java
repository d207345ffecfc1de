package dev.cairn.examples;

import dev.cairn.api.Communicator;
import dev.cairn.examples.agents.AgentSolver;
import dev.cairn.examples.common.Run;
import dev.cairn.examples.heat.HeatSolver;
import dev.cairn.examples.mesh.MeshSolver;
import dev.cairn.examples.multiblock.MultiblockSolver;
import dev.cairn.examples.particles.ParticleSolver;
import java.util.Locale;

/** The solvers, with the sizes that they take. */
enum Example {
    HEAT(48, 1, 1_200),
    PARTICLES(16, 1, 100_000),
    MULTIBLOCK(8, 1, 10_000),
    MESH(64, 2, 5_000),
    AGENTS(16, 1, 100_000);

    final int defaultSize;
    final int smallestSize;
    final int largestSize;

    Example(int defaultSize, int smallestSize, int largestSize) {
        this.defaultSize = defaultSize;
        this.smallestSize = smallestSize;
        this.largestSize = largestSize;
    }

    void solve(Communicator world, Run run) {
        switch (this) {
            case HEAT -> HeatSolver.solve(world, run);
            case PARTICLES -> ParticleSolver.solve(world, run);
            case MULTIBLOCK -> MultiblockSolver.solve(world, run);
            case MESH -> MeshSolver.solve(world, run);
            case AGENTS -> AgentSolver.solve(world, run);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
