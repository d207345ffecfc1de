package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointNames;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitListener;
import dev.cairn.api.CommitReport;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a program can ask of a session, a factory, a checkpoint and a failure. */
class QueriesTest extends OnThreads {
    @Test
    void aBucketWithoutItsModuleNamesTheDependency() {
        assertThatThrownBy(
                        () -> builder().location(URI.create("s3://bucket/run")).build())
                .hasMessageContaining("dev.cairn:cairn-s3");
    }

    @Test
    void aSessionTellsOfItsTransactionAndItsObjects() {
        on(1, (session, rank) -> {
            SlipsTest.Clock clock = new SlipsTest.Clock();
            assertThat(session.inTransaction()).isFalse();
            session.begin();
            session.persist(clock);
            assertThat(session.inTransaction()).isTrue();
            assertThat(session.managed()).containsExactly(clock);
            session.rollback();
            assertThat(session.inTransaction()).isFalse();
            assertThat(session.managed()).isEmpty();
        });
    }

    @Test
    void aCommitWouldLoseWhatWasNotLoaded() {
        try (CheckpointReader stored = Cairn.open(save(new SlipsTest.Clock()).path())) {
            on(1, (session, rank) -> {
                session.persist(new SlipsTest.Clock());
                assertThat(session.wouldLose(stored)).isNotEmpty().isEqualTo(stored.groups());
                session.load();
                assertThat(session.wouldLose(stored)).isEmpty();
                session.managed().forEach(session::remove);
                assertThat(session.wouldLose(stored)).isEqualTo(stored.groups());
            });
        }
    }

    @Test
    void awaitCommitWaitsForTheListenersWhichHearTheIdBeforeTheFileIsThere() {
        List<Object> heard = new CopyOnWriteArrayList<>();
        cairn = builder()
                .onCommit(new CommitListener.Early() {
                    @Override
                    public void publishing(UUID id) {
                        heard.addAll(List.of(id, cairn.latest()));
                    }

                    @Override
                    public void committed(int rank, CommitReport report) {
                        heard.add(Cairn.onCommitThread());
                    }
                })
                .build();
        on(1, (session, rank) -> {
            session.persist(new SlipsTest.Clock());
            session.begin();
            assertThat(session.commitAsync()).isNotNull();
            session.awaitCommit();
            assertThat(heard).containsExactly(cairn.latest().orElseThrow().id(), Optional.empty(), true);
            assertThat(Cairn.onCommitThread()).isFalse();
        });
    }

    @Test
    void theLatestPassesOverADamagedFileAndOpensNoOlderOne() throws IOException {
        assertThat(cairn.latest()).isEmpty();
        SlipsTest.Clock clock = new SlipsTest.Clock();
        on(1, (session, rank) -> IntStream.range(0, 3).forEach(i -> commit(session, clock)));
        Files.write(directory.resolve(CheckpointNames.of(1)), new byte[1]);
        Files.write(directory.resolve(CheckpointNames.of(3)), new byte[1]);
        assertThat(cairn.latest().orElseThrow().sequence()).isEqualTo(2);
        assertThat(warnings).singleElement().asString().contains("checkpoint-000003.h5");
    }

    @Test
    void aCheckpointHasOneSizeWhoeverTellsOfIt() throws IOException {
        Checkpoint committed = save(2, rank -> List.of(new SlipsTest.Clock())).checkpoint();
        assertThat(committed.size()).isEqualTo(Files.size(committed.path()));
        assertThat(cairn.latest()).contains(committed);
        on(
                2,
                (session, rank) ->
                        assertThat(load(session, new SlipsTest.Clock())).isEqualTo(committed));
    }

    @Test
    void aPinBelongsToOneCheckpoint() {
        Checkpoint checkpoint = save(new SlipsTest.Clock());
        assertThat(cairn.isPinned(checkpoint)).isFalse();
        cairn.pin(checkpoint);
        assertThat(cairn.isPinned(checkpoint)).isTrue();
        assertThat(directory.resolve(CheckpointNames.pinOf(1))).exists();
        try (Session other = cairn.forRun("other").openSession()) {
            assertThat(cairn.isPinned(commit(other, new SlipsTest.Clock()).checkpoint()))
                    .isFalse();
        }
    }

    @Test
    void onlyTheExactNameHasASequence() {
        assertThat(CheckpointNames.sequenceOf(Path.of("out", CheckpointNames.of(1234567))))
                .hasValue(1234567);
        for (String name : List.of(
                "checkpoint-42.h5", "checkpoint-0000042.h5", "Checkpoint-000042.h5", CheckpointNames.pinOf(42))) {
            assertThat(CheckpointNames.sequenceOf(Path.of(name))).isEmpty();
            assertThat(CheckpointNames.resembles(Path.of(name))).isTrue();
        }
    }

    @Test
    void allRanksNameTheRankThatFailed() {
        on(3, (session, rank) -> {
            assertThat(catchThrowableOfType(CairnException.class, () -> session.tag("a", "b"))
                            .rank())
                    .isEmpty();
            session.begin();
            session.writeLazily("/cells", Rows.of(1), int[].class, () -> new int[rank == 2 ? -1 : 1]);
            assertThat(catchThrowableOfType(CairnException.class, session::commit)
                            .rank())
                    .hasValue(2);
        });
    }

    @Test
    void allRanksNameTheRankThatFellSilent() {
        cairn = builder().timeout(Duration.ofSeconds(1)).build();
        CountDownLatch failed = new CountDownLatch(2);
        on(3, (session, rank) -> {
            if (rank == 1) {
                assertThat(failed.await(30, TimeUnit.SECONDS)).isTrue();
                return;
            }
            RankFailureException failure = catchThrowableOfType(RankFailureException.class, session::load);
            failed.countDown();
            assertThat(failure.rank()).hasValue(1);
        });
    }
}
