package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Due;
import dev.cairn.api.Session;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.mpi.Ranks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a failure in the background, and of listeners and pruning that go wrong after a commit. */
class BackgroundFailureTest extends OnThreads {
    private final AtomicBoolean full = new AtomicBoolean();

    @Override
    Cairn.Builder builder() {
        return super.builder().strict().layer((below, rank) -> new ForwardingStorage(below) {
            @Override
            public StorageFile create(Path file) throws IOException {
                if (full.getAndSet(false)) {
                    throw new IOException("No space left on device");
                }
                return super.create(file);
            }
        });
    }

    private CompletableFuture<CommitReport> failingCommit(Session session, int rank) {
        session.persist(new SlipsTest.Clock());
        if (rank == 0) {
            full.set(true);
        }
        session.begin();
        return session.commitAsync();
    }

    static Stream<Consumer<CompletableFuture<CommitReport>>> handlers() {
        return Stream.of(
                future -> future.exceptionallyAsync(failure -> null),
                future -> future.exceptionallyAsync(failure -> null, Runnable::run),
                future -> future.exceptionallyCompose(failure -> CompletableFuture.completedFuture(null)),
                future -> future.exceptionallyComposeAsync(failure -> CompletableFuture.completedFuture(null)),
                future -> future.thenApply(report -> 1).exceptionallyAsync(failure -> 0),
                future -> future.minimalCompletionStage().handle((report, failure) -> 0),
                future -> {
                    while (!future.isCompletedExceptionally()) {
                        Thread.yield();
                    }
                });
    }

    @ParameterizedTest
    @MethodSource("handlers")
    void aHandledFailureDoesNotCancelTheNextCommit(Consumer<CompletableFuture<CommitReport>> handler) {
        on(2, (session, rank) -> {
            handler.accept(failingCommit(session, rank));
            assertThat(commit(session).checkpoint().sequence()).isEqualTo(1);
        });
    }

    @Test
    void awaitCommitThrowsTheFailureOnceAndThatCountsAsLooking() {
        on(2, (session, rank) -> {
            failingCommit(session, rank);
            if (rank == 1) {
                assertThatThrownBy(session::awaitCommit)
                        .isInstanceOfSatisfying(
                                StorageException.class,
                                e -> assertThat(e.rank()).hasValue(0));
                session.awaitCommit();
            }
            assertThat(commit(session).checkpoint().sequence()).isEqualTo(1);
        });
    }

    @Test
    void theLastCommitIsWrittenAndCloseThrowsTheFailureBeforeIt() {
        cairn = builder().checkpointWhen(CheckpointPolicy.before(Instant.EPOCH)).build();
        Ranks.threads(2, world -> {
            Session session = cairn.openSession(world);
            failingCommit(session, world.rank());
            assertThat(session.checkpointDue()).isEqualTo(Due.CHECKPOINT_AND_STOP);
            assertThat(commit(session).checkpoint().path()).exists();
            assertThatThrownBy(session::close)
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("No space");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStuckListenerOrStageIsNamedAndTheSessionGoesOn(boolean listener) {
        CompletableFuture<Void> attached = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        cairn = builder()
                .timeout(Duration.ofSeconds(1))
                .onCommit((rank, report) -> {
                    if (report.checkpoint().sequence() == 1) {
                        (listener ? released : attached).join();
                    }
                })
                .build();
        on(1, (session, rank) -> {
            session.persist(new SlipsTest.Clock());
            session.begin();
            CompletableFuture<Void> stage = session.commitAsync().thenRun(released::join);
            attached.complete(null);
            assertThat(commit(session).checkpoint().sequence()).isEqualTo(2);
            released.complete(null);
            stage.join();
        });
        assertThat(warnings)
                .anyMatch(warning -> warning.startsWith(listener ? "The listener" : "A stage"))
                .anyMatch(warning -> warning.contains("goes on beside it"));
    }

    @ParameterizedTest
    @ValueSource(strings = {".h5", ".tmp"})
    void anErrorInCleaningUpDoesNotFailAPublishedCommit(String suffix) {
        cairn = builder()
                .keepLast(1)
                .layer((below, rank) -> new ForwardingStorage(below) {
                    @Override
                    public void delete(Path file) throws IOException {
                        if (file.toString().endsWith(suffix)) {
                            throw new StackOverflowError();
                        }
                        super.delete(file);
                    }
                })
                .build();
        on(2, (session, rank) -> {
            commit(session, new SlipsTest.Clock());
            assertThat(commit(session).checkpoint().path()).exists();
        });
        assertThat(warnings).isNotEmpty().allMatch(warning -> warning.contains("StackOverflowError"));
    }
}
