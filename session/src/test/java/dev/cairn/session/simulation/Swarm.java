package dev.cairn.session.simulation;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Route;
import dev.cairn.annotations.Table;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** A table with subclasses, texts, nulls and ragged rows, whose rows are routed after a restart on other ranks. */
@Checkpointed("swarm")
final class Swarm {
    /** One in so many of a rank's particles has a row here, which keeps a run quick. */
    private static final int THINNING = 8;

    interface Insect {
        long number();
    }

    record Bee(long number, int commit, long[] flowers) implements Insect {}

    record Ant(long number, int commit, String job) implements Insect {}

    @Table
    final List<Insect> insects = new ArrayList<>();

    @Attribute
    int salt;

    private transient int ranks;

    private static Insect insect(int commit, long number) {
        return (number + commit) % 3 == 0
                ? new Ant(number, commit, number % 2 == 0 ? null : "job " + number * commit)
                : new Bee(
                        number,
                        commit,
                        LongStream.range(number, number + (number + commit) % 4).toArray());
    }

    private static LongStream numbersOf(Rows rows) {
        return LongStream.range(rows.offset(), rows.offset() + rows.count()).filter(number -> number % THINNING == 0);
    }

    void fill(Attempt attempt, int rank) {
        insects.clear();
        salt = attempt.number;
        numbersOf(attempt.layout.rowsOf(rank)).forEach(number -> insects.add(insect(attempt.number, number)));
    }

    void overwrite() {
        insects.forEach(insect -> Arrays.fill(insect instanceof Bee bee ? bee.flowers : new long[0], -2));
        insects.clear();
    }

    void prepareLoad(int readers) {
        ranks = readers;
        salt = -1;
    }

    @Route
    int rankOf(Insect insect) {
        if (insect.number() == 0) {
            Host host = Host.current();
            host.job.faults.inCallback(host, "@Route");
        }
        return ownerOf(insect.number());
    }

    private int ownerOf(long number) {
        return (int) ((number / THINNING * 7 + salt) % ranks);
    }

    void checkLoaded(Attempt attempt, int rank) {
        Layout layout = attempt.layout;
        LongStream numbers = layout.particles().length == ranks
                ? numbersOf(layout.rowsOf(rank))
                : numbersOf(Rows.of(layout.totalRows())).filter(number -> ownerOf(number) == rank);
        List<String> expected = numbers.mapToObj(number -> describe(insect(attempt.number, number)))
                .toList();
        if (salt != attempt.number
                || !expected.equals(insects.stream().map(Swarm::describe).toList())) {
            throw new AssertionError(
                    "The table has " + insects.size() + " rows that are not the " + expected.size() + " of " + attempt);
        }
    }

    private static String describe(Insect insect) {
        return insect instanceof Bee bee
                ? bee.number + " " + bee.commit + Arrays.toString(bee.flowers)
                : insect.toString();
    }

    static void checkStored(Attempt attempt, CheckpointReader reader) {
        long[] expected = numbersOf(Rows.of(attempt.layout.totalRows())).toArray();
        long[] found = new long
                [reader.arrays().contains("/swarm/insects/number")
                        ? (int) reader.shape("/swarm/insects/number")[0]
                        : 0];
        if (found.length > 0) {
            reader.read("/swarm/insects/number", Rows.of(found.length), found);
        }
        if (!Arrays.equals(expected, found)) {
            throw new AssertionError("The stored table is not that of " + attempt);
        }
    }
}
