package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each limit holds what it says, and refuses more before a file exists. */
class LimitsTest {
    @TempDir
    Path directory;

    @Checkpointed("holder")
    static final class Holder {
        @Attribute
        String text = "";

        @PerPiece
        byte[] bytes = new byte[0];

        @Attribute
        Chain chain = new Chain(null);
    }

    record Chain(@Nullable Chain next) {
        static Chain of(int depth) {
            return new Chain(depth == 1 ? null : of(depth - 1));
        }
    }

    @Checkpointed("named")
    record Named(@Id String id, @Attribute int value) {}

    private Path commit(Consumer<Session> contents) {
        SessionFactory cairn = Runs.in(directory).build();
        try (Session session = cairn.openSession()) {
            session.begin();
            contents.accept(session);
            return session.commit().checkpoint().path();
        }
    }

    private void assertRefused(int limit, Consumer<Session> contents) {
        Queue<Operation> log = new ConcurrentLinkedQueue<>();
        try (Session session =
                Runs.in(directory).layer(Trap.recordingTo(log)).build().openSession()) {

            log.clear();
            session.begin();
            assertThatThrownBy(() -> {
                        contents.accept(session);
                        session.commit();
                    })
                    .isInstanceOf(LimitException.class)
                    .hasMessageContaining(String.valueOf(limit));
        }
        // The probe of the directory comes first, and with it a look at the directories above.
        assertThat(log).allMatch(operation -> operation.isProbe() || operation.kind() == Operation.Kind.LIST);
    }

    private void assertHolds(String path, Region region, int[] values) {
        try (CheckpointReader reader = Cairn.open(commit(session -> session.write(path, region, values)))) {
            int[] read = new int[values.length];
            reader.read(path, region, read);
            assertThat(read).isEqualTo(values);
        }
    }

    private void assertHolds(Holder holder) {
        commit(session -> session.persist(holder));
        try (Session session = Runs.in(directory).build().openSession()) {
            Holder loaded = session.load(Holder.class).get(0);
            assertThat(loaded.text.equals(holder.text) && Arrays.equals(loaded.bytes, holder.bytes))
                    .isTrue();
            assertThat(loaded.chain).isEqualTo(holder.chain);
        }
    }

    private static Block cube(int axes) {
        long[] shape = new long[axes];
        Arrays.fill(shape, 2);
        return Block.of(shape, new long[axes], shape);
    }

    @Test
    void axes() {
        assertHolds(
                "cube", cube(Limits.AXES), IntStream.range(0, 1 << Limits.AXES).toArray());
        assertThatThrownBy(() -> cube(Limits.AXES + 1)).hasMessageContaining(Limits.AXES + " axes");
    }

    @Test
    void nameBytes() {
        String longest = "é".repeat(Limits.NAME_BYTES / 2);
        assertHolds(longest, Rows.of(1), new int[] {7});
        Path file = commit(session -> {
            session.tag(longest, "value");
            session.persist(new Named(longest, 7));
        });
        try (CheckpointReader reader = Cairn.open(file)) {
            assertThat(reader.attributes("/")).containsEntry(longest, "value");
            assertThat(reader.attributes("named/" + longest)).containsEntry("value", 7);
        }
        assertRefused(Limits.NAME_BYTES, session -> session.write(longest + "e", Rows.of(1), new int[1]));
        assertRefused(Limits.NAME_BYTES, session -> session.tag(longest + "e", "value"));
        assertRefused(Limits.NAME_BYTES, session -> session.persist(new Named(longest + "e", 7)));
    }

    @Test
    void pathDepth() {
        String deepest = "/a".repeat(Limits.PATH_DEPTH);
        assertHolds(deepest, Rows.of(1), new int[] {7});
        assertRefused(Limits.PATH_DEPTH, session -> session.write(deepest + "/a", Rows.of(1), new int[1]));
    }

    @Test
    void valueBytes() {
        // A value counts a few bytes of its own.
        int justBelow = Limits.VALUE_BYTES - 64;
        Holder holder = new Holder();
        holder.text = "x".repeat(justBelow);
        holder.bytes = new byte[justBelow];
        assertHolds(holder);
        holder.bytes = new byte[Limits.VALUE_BYTES + 1];
        assertRefused(Limits.VALUE_BYTES, session -> session.persist(holder));
        holder.bytes = new byte[0];
        holder.text = "x".repeat(Limits.VALUE_BYTES + 1);
        assertRefused(Limits.VALUE_BYTES, session -> session.persist(holder));
        assertRefused(Limits.VALUE_BYTES, session -> session.tag("key", holder.text));
    }

    @Test
    void valueDepth() {
        Holder holder = new Holder();
        holder.chain = Chain.of(Limits.VALUE_DEPTH);
        assertHolds(holder);
        holder.chain = Chain.of(Limits.VALUE_DEPTH + 1);
        assertRefused(Limits.VALUE_DEPTH, session -> session.persist(holder));
    }

    @Test
    void arrays() {
        Block one = cube(1);
        Supplier<int[]> unused = () -> {
            throw new AssertionError("No data is read before the refusal");
        };
        assertRefused(Limits.ARRAYS, session -> {
            for (int array = 0; array <= Limits.ARRAYS; array++) {
                session.writeLazily("a" + array, one, int[].class, unused);
            }
        });
    }
}
