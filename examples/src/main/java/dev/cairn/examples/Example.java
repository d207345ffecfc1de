package dev.cairn.examples;

import dev.cairn.api.Communicator;
import dev.cairn.examples.common.Run;
import dev.cairn.examples.heat.HeatSolver;
import java.util.Locale;

/** The solvers, with the sizes that they take. The largest is about what one rank's arrays can index. */
enum Example {
    HEAT(48, 1, 1_200);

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
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
