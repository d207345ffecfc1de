package dev.cairn.session.internal.exchange;

import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Environment;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.session.internal.agreement.Topics;
import dev.cairn.storage.internal.store.CheckpointWriter;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Rank 0 answers the others' questions in every wait of its own, and from a second thread while it is in the application's code. */
public final class RootRequests implements CheckpointWriter.RootService {
    private static final long POLL_NANOS = 2_000_000;
    private static final long NO_MORE = 0;

    private final Channel channel;
    /** On rank 0: the ranks that may still ask. */
    private final BitSet askers = new BitSet();

    private @Nullable LongBinaryOperator answer;

    public RootRequests(Channel channel) {
        this.channel = channel;
    }

    @Override
    public void serve(LongBinaryOperator function) {
        answer = function;
        askers.set(1, channel.size());
        channel.serve(() -> answerAll(function));
    }

    private void answerAll(LongBinaryOperator function) {
        channel.answer(Topics.QUESTION, asked -> {
            long question = asked.decoder().number();
            askers.set(asked.from(), question != NO_MORE);
            return question == NO_MORE ? null : new Encoder().number(function.applyAsLong(asked.from(), question));
        });
    }

    /** Runs work in which this rank may make no call of its channel for long. */
    public void serveDuring(Runnable work) {
        LongBinaryOperator function = answer;
        if (function == null || askers.isEmpty() || !channel.allowsThreads()) {
            work.run();
            return;
        }
        Environment environment = channel.environment();
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        // If messaging fails, this thread ends, and the rank's own finds the same failure.
        CompletableFuture<?> server = CompletableFuture.runAsync(
                () -> {
                    while (!environment.await(done, POLL_NANOS)) {
                        answerAll(function);
                    }
                },
                task -> environment.start("cairn-root", true, task));
        try {
            work.run();
        } finally {
            done.complete(true);
            environment.await(server, Long.MAX_VALUE);
        }
    }

    @Override
    public long ask(long question) {
        if (answer != null) {
            return answer.applyAsLong(0, question);
        }
        channel.send(0, Topics.QUESTION, new Encoder().number(question));
        return channel.receive(0, Topics.ANSWER).decoder().number();
    }

    @Override
    public void finish() {
        if (channel.rank() == 0) {
            channel.await(() -> askers.isEmpty() ? this : null, () -> askers);
        } else {
            channel.send(0, Topics.QUESTION, new Encoder().number(NO_MORE));
        }
    }

    public void close() {
        channel.serve(() -> {});
    }
}
