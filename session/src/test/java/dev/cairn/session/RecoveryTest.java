package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.mpi.Ranks;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What a program gets when it goes back to a checkpoint, or carries on after a failure, within one session. */
class RecoveryTest extends OnThreads {
    @Checkpointed("swarm")
    static final class Swarm {
        @Decomposition
        Rows rows = Rows.of(0);

        @FieldArray
        @Finite
        double[] x = {};

        static Swarm of(double... x) {
            Swarm swarm = new Swarm();
            swarm.rows = Rows.of(x.length);
            swarm.x = x;
            return swarm;
        }
    }

    @Test
    void aLoadAfterAFailedCommitOrARollbackFillsTheObjectsAgain() {
        save(2, rank -> List.of(Swarm.of(rank)));
        on(2, (session, rank) -> {
            Swarm swarm = new Swarm();
            load(session, swarm);
            swarm.x[0] = rank == 1 ? Double.NaN : 9;
            assertThatThrownBy(() -> commit(session)).isInstanceOf(InvalidStateException.class);
            session.load();
            assertThat(swarm.x).containsExactly(rank);

            session.begin();
            swarm.x[0] = 9;
            session.rollback();
            session.load();
            assertThat(swarm.x).containsExactly(rank);
        });
    }

    @Test
    void createdObjectsReplaceThoseThatWereManaged() {
        on(2, (session, rank) -> {
            commit(session, Swarm.of(rank, 10 + rank));
            assertThat(session.load(Swarm.class)).hasSize(1);
            commit(session);
        });
        assertThat(stored("/swarm/x")).containsExactly(0, 10, 1, 11);
    }

    @Checkpointed("patch")
    static class Patch {
        @PerPiece
        int cost;
    }

    @Checkpointed("wall")
    static final class Wall extends Patch {}

    @Test
    void aSubclassWithAGroupOfItsOwnStaysManaged() {
        save(new Patch(), new Wall());
        on(1, (session, rank) -> {
            session.load(Wall.class);
            session.load(Patch.class);
            commit(session);
        });
        assertThat(create(1, Wall.class).get(0)).hasSize(1);
    }

    @Test
    void allRanksGoBackAfterOneMissedTheTransaction() {
        save(2, rank -> List.of(Swarm.of(rank)));
        on(2, (session, rank) -> {
            Swarm swarm = new Swarm();
            load(session, swarm);
            swarm.x[0] = 9;
            assertThatThrownBy(rank == 0 ? session::load : () -> commit(session))
                    .isInstanceOf(TransactionException.class);
            session.load();
            assertThat(swarm.x).containsExactly(rank);
        });
    }

    @Test
    void aLoadAfterAnUnknownOutcomeTakesTheNewestCheckpoint() {
        save(Swarm.of(1));
        cairn = builder()
                .layer((below, rank) -> new ForwardingStorage(below) {
                    @Override
                    public void syncDirectory(Path path) throws IOException {
                        throw new IOException("Input/output error");
                    }
                })
                .build();
        on(1, (session, rank) -> {
            Swarm swarm = new Swarm();
            load(session, swarm);
            swarm.x[0] = 2;
            assertThatThrownBy(() -> commit(session)).isInstanceOf(OutcomeUnknownException.class);
            swarm.x[0] = 3;
            session.load();
            assertThat(swarm.x).containsExactly(2);
        });
    }

    @Test
    void aPerPieceMapIsStoredInItsOrderOfTheMoment() {
        @Checkpointed("queue")
        record Waiting(@PerPiece Map<String, Integer> jobs) {}
        Map<String, Integer> jobs = new LinkedHashMap<>(new TreeMap<>(Map.of("a", 1, "b", 2)));
        on(1, (session, rank) -> {
            commit(session, new Waiting(jobs));
            jobs.put("a", jobs.remove("a"));
            commit(session);
        });
        assertThat(create(1, Waiting.class).get(0).get(0).jobs().keySet()).containsExactly("b", "a");
    }

    @Test
    void aRollbackDoesNotDropCreatedObjects() {
        save(Swarm.of(1, 2));
        on(1, (session, rank) -> {
            session.begin();
            session.persist(Swarm.of(3));
            session.load(Swarm.class);
            session.rollback();
            commit(session);
        });
        assertThat(stored("/swarm/x")).containsExactly(1, 2);
    }

    @Test
    void theRowsOfAPieceWithANullBlockAreNotLostOnOtherRanks() {
        @Checkpointed("carrier")
        final class Carrier {
            @Decomposition
            @Nullable
            Block block;

            @Decomposition
            Rows rows = Rows.of(1);

            @FieldArray(on = "rows")
            long[] labels = {7};
        }
        save(2, rank -> List.of(new Carrier()));
        assertThat(failure(3, (session, rank) -> load(session, new Carrier())))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("Carrier.rows");
    }

    @Test
    void anArrayThatTheFallbackLacksKeepsItsDefault() throws IOException {
        int cells = 300_000;
        @Checkpointed("rock")
        class Old {
            @Attribute
            long step = 1;
        }
        @Checkpointed("rock")
        class New {
            @Attribute
            long step;

            @Decomposition
            final Block block = span(cells, 0, cells);

            @FieldArray
            @Nullable
            double[] porosity = new double[cells];

            New(double value) {
                Arrays.fill(porosity, value);
            }
        }
        save(new Old());
        Path newer = save(new New(0.25)).path();
        assertThat(restore(new New(1)).porosity).containsOnly(0.25);
        try (RandomAccessFile file = new RandomAccessFile(newer.toFile(), "rw")) {
            file.seek(7L * cells);
            file.writeLong(-1);
        }

        New restored = restore(new New(1));
        assertThat(restored.step).isEqualTo(1);
        assertThat(restored.porosity).containsOnly(1);
    }

    @Test
    void aLayerThatFailsOnOneRankFailsOpenSessionOnTheOthers() {
        SessionFactory broken = builder()
                .layer((below, rank) -> {
                    if (rank == 1) {
                        throw new IllegalStateException("no scratch disk");
                    }
                    return below;
                })
                .build();
        Ranks.threads(3, world -> {
            assertThatThrownBy(() -> broken.openSession(world))
                    .hasMessageContaining(world.rank() == 1 ? "no scratch disk" : RankNames.here(1) + " has closed");
            world.barrier();
        });
    }

    @Test
    void anErrorInAListenerIsOnlyAWarning() {
        cairn = builder()
                .onCommit((rank, report) -> {
                    throw new NoClassDefFoundError("Plotter");
                })
                .build();
        assertThat(save(Swarm.of(1)).sequence()).isEqualTo(1);
        assertThat(warnings).singleElement().asString().contains("Plotter");
    }

    @Test
    void tooManyBytesOfAttributesAreRefusedBeforeAnyFileIsMade() {
        @Checkpointed("deck")
        record Deck(@Id int id, @Attribute byte[] bytes) {}
        byte[] large = new byte[Limits.VALUE_BYTES - 1024];
        Object[] decks = IntStream.rangeClosed(0, Limits.ATTRIBUTE_BYTES / Limits.VALUE_BYTES)
                .mapToObj(id -> new Deck(id, large))
                .toArray();
        assertThat(failure(1, (session, rank) -> commit(session, decks)))
                .isInstanceOf(LimitException.class)
                .hasMessageContaining("attributes and tags");
        assertThat(files()).isEmpty();
    }
}
