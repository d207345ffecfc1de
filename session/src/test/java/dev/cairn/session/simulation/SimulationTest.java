package dev.cairn.session.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Fixed seeds of the simulator. {@link Soak} runs any others, and replays one that fails. */
class SimulationTest {
    private final PrintStream standardError = System.err;

    /** The faults cause thousands of warnings. */
    @BeforeEach
    void dropTheLog() {
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }

    @AfterEach
    void restoreTheLog() {
        System.setErr(standardError);
    }

    @Test
    void aFewSeedsKeepTheGuarantees() {
        assertSeedsPass(1, 20);
    }

    @Test
    @Tag("slow")
    void manySeedsKeepTheGuarantees() {
        assertSeedsPass(21, 600);
    }

    @Test
    void aSeedGivesTheSameTraceTwice() {
        long[] first = hashesOf(LongStream.rangeClosed(1, 4));
        assertThat(hashesOf(LongStream.rangeClosed(1, 4)))
                .containsExactly(first)
                .doesNotHaveDuplicates();
    }

    @Test
    @Tag("slow")
    void manySeedsGiveTheSameTraceTwice() {
        long[] first = hashesOf(LongStream.rangeClosed(5, 60));
        assertThat(hashesOf(LongStream.rangeClosed(5, 60)))
                .containsExactly(first)
                .doesNotHaveDuplicates();
    }

    private static long[] hashesOf(LongStream seeds) {
        return seeds.map(seed -> Simulation.run(seed, new Counts(), null)).toArray();
    }

    private static void assertSeedsPass(long first, long last) {
        Counts counts = new Counts();
        LongStream.rangeClosed(first, last).forEach(seed -> Simulation.run(seed, counts, null));
        assertThat(Fault.values())
                .allSatisfy(
                        fault -> assertThat(counts.of(fault)).as("%s", fault).isPositive());
        assertThat(List.of(counts.commits, counts.failedCommits, counts.loads, counts.bulkMessages))
                .allMatch(count -> count > last - first);
        assertThat(counts.reusingCommits).isPositive();
    }
}
