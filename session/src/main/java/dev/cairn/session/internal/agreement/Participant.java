package dev.cairn.session.internal.agreement;

import dev.cairn.api.CairnException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.List;

/** One rank's part in a piece of collective work that ends the same way on all ranks. */
public interface Participant {
    /** Does the work. It may throw, and any wait in it throws if another rank has failed. */
    void work();

    /** Frees what the work held, however it ended. It does not throw. */
    default void release() {}

    /** What this rank tells rank 0 after its work has succeeded. */
    default Encoder vote() {
        return new Encoder();
    }

    /** On rank 0, if all have succeeded: takes the votes in rank order, and returns what every rank is told. */
    default Encoder decide(List<ByteBuffer> votes) {
        return new Encoder();
    }

    /** On rank 0, if anything failed and the outcome is known: undoes the work. It does not throw. */
    default void undo() {}

    /** How the error begins that all ranks throw for a failure of this kind. */
    default String describeFailure(String call, Class<?> kind) {
        return call + " failed";
    }

    /** What a rank throws if it voted yes and then lost touch with the others. */
    default CairnException lostAfterVote(RankFailureException cause) {
        return cause;
    }
}
