package dev.cairn.session.internal.agreement;

import dev.cairn.api.internal.Environment;
import dev.cairn.mpi.internal.Channel;

/**
 * How long a rank that knows that a call has failed leaves the others to end it in the usual way, before it tells them
 * all itself. Rank 0 goes first and the others take turns, so that as a rule only one speaks.
 */
final class VerdictDeadline {
    private static final long TURN_NANOS = 2_000_000_000L;

    private final Environment environment;
    private final long end;

    /** Starts now. */
    VerdictDeadline(Channel channel) {
        environment = channel.environment();

        // The logarithm keeps the lowest ranks well apart in a job of any size.
        double turns = channel.rank() == 0 ? 1 : 2 + Math.log(channel.rank()) / Math.log(channel.size());
        end = environment.nanoTime() + (long) (turns * TURN_NANOS);
    }

    boolean isOver() {
        return environment.nanoTime() - end >= 0;
    }
}
