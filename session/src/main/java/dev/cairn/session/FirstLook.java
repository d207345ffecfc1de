package dev.cairn.session;

import dev.cairn.api.internal.Encoder;
import dev.cairn.session.internal.agreement.Ballot;
import dev.cairn.storage.internal.store.RunHistory;
import java.nio.ByteBuffer;
import java.util.List;

/** The opening of a session: rank 0 lists the directory, and tells all ranks whether it has checkpoints. */
record FirstLook(RunHistory run, int rank) implements Ballot {
    @Override
    public void work() {
        if (rank == 0) {
            run.accept(run.store().list());
        }
    }

    @Override
    public Encoder decide(List<ByteBuffer> votes) {
        return new Encoder().flag(run.hasCheckpoints());
    }
}
