package dev.cairn.examples.mesh;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.examples.common.Clock;
import dev.cairn.examples.common.Run;

/** A restart in stages: the mesh is loaded, then partitioned for today's ranks, and then the solution is loaded. */
public final class MeshSolver {
    private MeshSolver() {}

    /** Runs on a mesh of {@code run.size()} nodes a side. Collective. */
    public static void solve(Communicator world, Run run) {
        try (Session session = run.cairn().openSession(world)) {
            Clock clock = new Clock(run);
            Mesh mesh = new Mesh();
            session.persist(clock);
            session.persist(mesh);
            if (session.load().isEmpty()) {
                mesh.generate(run.size());
            }

            Partition partition = Partition.of(mesh, world);

            Solution solution = new Solution(mesh, partition);
            session.persist(solution);
            // This load reads the same checkpoint, and fills only the new object.
            if (session.load().isEmpty()) {
                solution.initialise(run.size() / 2.0);
            }

            run.advance(world, session, () -> clock.step, () -> {
                partition.halo().exchange(solution.concentration);
                solution.advance();
                clock.step++;
            });
        }
    }
}
