package dev.cairn.session.internal.agreement;

import java.util.stream.IntStream;

/** One rank's place in a tree of all ranks, whose root is rank 0. */
record Tree(int rank, int size, int fanOut) {
    int parent() {
        return (rank - 1) / fanOut;
    }

    IntStream children() {
        long first = (long) rank * fanOut + 1;
        return IntStream.range((int) Math.min(size, first), (int) Math.min(size, first + fanOut));
    }

    /** The parent and the children, rank 0 aside. */
    IntStream neighbours() {
        return parent() == 0 ? children() : IntStream.concat(IntStream.of(parent()), children());
    }
}
