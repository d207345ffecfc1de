package dev.cairn.mpi.internal;

import dev.cairn.api.internal.RankNames;
import java.util.function.IntUnaryOperator;

/**
 * Some of an endpoint's ranks.
 *
 * @param toWorld gives the endpoint's number for a rank of the group
 */
record Group(int rank, int size, IntUnaryOperator toWorld) {
    int worldRank(int member) {
        if (member < 0 || member >= size) {
            throw new IllegalArgumentException(RankNames.capital(RankNames.here(rank)) + " names rank " + member
                    + ", but the ranks are 0 to " + (size - 1));
        }
        return toWorld.applyAsInt(member);
    }
}
