package dev.cairn.session.faults;

import dev.cairn.api.Communicator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Fails the n-th operation of one rank, counted from when that rank arms it. */
final class Fault implements Trap.Handler {
    static final String REASON = "Input/output error";

    private final int rank;
    private final int number;
    private final boolean afterEffect;
    private volatile boolean armed;
    private volatile Operation struck;
    private int seen;

    private Fault(int rank, int number, boolean afterEffect) {
        this.rank = rank;
        this.number = number;
        this.afterEffect = afterEffect;
    }

    /** Runs a trial for each operation of each rank, before and after its effect, and returns those that failed. */
    static List<Operation> atEveryOperation(int ranks, Consumer<Fault> trial) {
        List<Operation> struck = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            for (boolean afterEffect : new boolean[] {false, true}) {
                for (int number = 0; ; number++) {
                    Fault fault = new Fault(rank, number, afterEffect);
                    try {
                        trial.accept(fault);
                    } catch (RuntimeException | AssertionError e) {
                        throw new AssertionError((afterEffect ? "After " : "Before ") + fault.struck + ": " + e, e);
                    }
                    if (fault.struck == null) {
                        break;
                    }
                    struck.add(fault.struck);
                }
            }
        }
        return struck;
    }

    void during(Communicator world, Runnable work) {
        if (world.rank() != rank) {
            work.run();
            return;
        }
        armed = true;
        try {
            work.run();
        } finally {
            armed = false;
        }
    }

    Optional<Operation> struck() {
        return Optional.ofNullable(struck);
    }

    @Override
    public void around(Operation operation, Trap.Effect effect) throws IOException {
        if (operation.rank() != rank || !armed || seen++ != number) {
            effect.run();
            return;
        }
        struck = operation;
        IOException failure = new IOException(REASON);
        if (afterEffect) {
            try {
                effect.run();
            } catch (IOException own) {
                failure.addSuppressed(own);
            }
        }
        throw failure;
    }
}
