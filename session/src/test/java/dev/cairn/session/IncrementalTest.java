package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Compression;
import dev.cairn.api.Parts;
import dev.cairn.api.Rows;
import dev.cairn.api.io.ForwardingStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits that write only what has changed. */
class IncrementalTest extends OnParts {
    private static final long MATERIAL_BYTES = 4L * Cube.CELLS;

    private static Set<Object> filesOf(Checkpoint checkpoint) {
        return partsOf(checkpoint).stream().map(IncrementalTest::keyOf).collect(Collectors.toSet());
    }

    private static Object keyOf(Path file) {
        return assertDoesNotThrow(() -> Files.readAttributes(file, BasicFileAttributes.class))
                .fileKey();
    }

    @ParameterizedTest
    @CsvSource({"per-rank, none", "per-host, none", "2, deflate"})
    void whatHasNotChangedIsReusedButNeverFromTheParent(String parts, String codec) throws IOException {
        cairn = builder()
                .strict()
                .incremental()
                .parts(Parts.of(parts))
                .compression(Compression.of(codec))
                .alignment(512)
                .build();
        List<CommitReport> reports = commitSteps(4, 1, 1, 1, 1, 2, 2, 2);

        assertThat(reports)
                .extracting(report -> report.bytesReused() > 0)
                .containsExactly(false, false, true, true, true, true, true);
        assertThat(reports.get(2).bytesWritten()).isLessThan(reports.get(0).bytesWritten() / 3);
        assertThat(reports.get(2).toString()).contains("MiB written and", "MiB reused");
        if (codec.equals("none")) {
            assertThat(reports.get(4).bytesReused()).isEqualTo(MATERIAL_BYTES);
        }
        for (int index = 1; index < reports.size(); index++) {
            assertThat(filesOf(reports.get(index).checkpoint()))
                    .doesNotContainAnyElementsOf(filesOf(reports.get(index - 1).checkpoint()));
        }
        Checkpoint alone = reports.get(4).checkpoint();
        for (Checkpoint other : cairn.checkpoints()) {
            for (Path file : other.equals(alone)
                    ? List.<Path>of()
                    : Stream.concat(partsOf(other).stream(), Stream.of(other.path()))
                            .toList()) {
                Files.delete(file);
            }
        }
        assertLoads(3, 2);
        assertH5pySees(alone.path(), 2);
        assertHolds(Cairn.openUnchecked(alone.path()), 2);
        Cairn.join(alone.path(), directory.resolve("joined.h5"));
        assertHolds(Cairn.open(directory.resolve("joined.h5")), 2);
        assertThat(warnings).isEmpty();
    }

    @Test
    void withoutAFallbackTheParentIsReused() {
        cairn = builder().incremental().keepLast(1).build();

        assertThat(commitSteps(2, 1, 1, 1))
                .extracting(CommitReport::bytesReused)
                .containsExactly(0L, 3 * MATERIAL_BYTES, 3 * MATERIAL_BYTES);
        assertThat(entries()).containsExactly("checkpoint-000003.h5", "checkpoint-000003.parts");
        assertLoads(1, 1);
    }

    @Test
    void aDamagedPartLeavesTheFallbackSound() throws IOException {
        cairn = builder().incremental().keepLast(2).build();
        Path shared = partsOf(commitSteps(2, 1, 2, 1, 2, 1).get(4).checkpoint()).get(0);
        flipABit(shared, Files.size(shared) / 4);

        assertLoads(2, 2);
        assertThat(warnings).singleElement().asString().contains("falls back to checkpoint-000004.h5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPartThatIsGoneOrShortIsWrittenAgain(boolean isGone) {
        cairn = builder().incremental().build();
        on(1, (session, rank) -> {
            Path part = partsOf(commit(session, new Cube(Block.split(Cube.SHAPE, 1, 0)).at(3))
                            .checkpoint())
                    .get(0);
            commit(session);
            if (isGone) {
                Files.delete(part);
            } else {
                Files.write(part, Arrays.copyOf(Files.readAllBytes(part), 5000));
            }
            assertThat(commit(session).bytesReused()).isZero();
        });
        assertLoads(2, 3);
        assertThat(warnings).isEmpty();
    }

    @Test
    void afterGoingBackNothingIsSharedWithTheNewParent() {
        cairn = builder().incremental().build();
        on(1, (session, rank) -> {
            Checkpoint first = commit(session, new Cube(Block.split(Cube.SHAPE, 1, 0)).at(3))
                    .checkpoint();
            commit(session);
            commit(session);
            commit(session);
            session.load(first);
            assertThat(filesOf(commit(session).checkpoint())).doesNotContainAnyElementsOf(filesOf(first));
        });
    }

    @Test
    void withoutHardLinksCommitsAreWholeAndWarnOnce() {
        cairn = builder()
                .incremental()
                .parts(Parts.perRank())
                .layer((below, rank) -> new ForwardingStorage(below) {
                    @Override
                    public void link(Path existing, Path link) throws IOException {
                        throw new IOException("Operation not permitted");
                    }
                })
                .build();

        assertThat(commitSteps(3, 1, 1, 1, 1))
                .extracting(CommitReport::bytesReused)
                .containsOnly(0L);
        assertThat(warnings).singleElement().asString().contains("No hard link", "Operation not permitted", "whole");
        assertLoads(2, 1);
    }

    @Test
    void anArrayIsReusedWhileOthersComeAndGoButNotOnceItIsResized() {
        cairn = builder().incremental().keepLast(1).build();
        on(1, (session, rank) -> {
            List<Long> reused = new ArrayList<>();
            for (int step = 0; step < 4; step++) {
                session.begin();
                session.write("a" + step, Rows.of(1), new double[] {step});
                if (step == 1) {
                    session.write("b", Rows.of(1), new double[1]);
                }
                session.write("same", Rows.of(step < 3 ? 5000 : 5001), new double[step < 3 ? 5000 : 5001]);
                reused.add(session.commit().bytesReused());
                assertThat(stored("a" + step)).containsExactly(step);
            }
            assertThat(reused).containsExactly(0L, 40_000L, 40_000L, 0L);
        });
    }

    @Test
    void aStateThatComesToRestAfterChangingWhollyIsReusedAgain() {
        cairn = builder().incremental().keepLast(2).build();
        on(1, (session, rank) -> {
            double[] cells = new double[5000];
            session.bind("cells", Rows.of(cells.length), cells);
            List<Boolean> reused = new ArrayList<>();
            for (int step = 0; step < 12; step++) {
                Arrays.fill(cells, Math.min(step, 7));
                reused.add(commit(session).bytesReused() > 0);
                assertThat(stored("cells")).isEqualTo(cells);
            }
            assertThat(reused.indexOf(true)).isEqualTo(10);
        });
    }

    @Test
    void aChangeThatKeepsTheChecksumIsWritten() {
        cairn = builder().incremental().keepLast(1).build();
        on(1, (session, rank) -> {
            long[] cells = new long[1000];
            session.bind("cells", Rows.of(cells.length), cells);
            commit(session);
            // The polynomial of CRC32C, which therefore does not see it.
            cells[17] = 0x105EC76F1L;
            assertThat(commit(session).bytesReused()).isZero();
        });
    }

    @Test
    void aThinFrontInALargeBlockCostsLittleMoreThanItself() {
        cairn = builder().incremental().keepLast(1).build();
        on(1, (session, rank) -> {
            double[] cells = new double[200 * 128 * 128];
            session.bind("cells", Block.split(new long[] {200, 128, 128}, 1, 0), cells);
            commit(session);
            Arrays.fill(cells, 63 * 128 * 128, 67 * 128 * 128, 1);
            assertThat(commit(session).bytesWritten()).isLessThan(8L * cells.length / 10);
        });
    }

    @Test
    void aMovingFrontKeepsTheDiskAndThePartsBounded() {
        assertBounded("per-rank", 120);
    }

    @ParameterizedTest
    @ValueSource(strings = {"per-rank", "per-host"})
    @Tag("slow")
    void theyStayBoundedOverAThousandCommits(String parts) {
        assertBounded(parts, 1000);
    }

    private void assertBounded(String parts, int commits) {
        int pieces = 200;
        int length = 8192;
        long stateBytes = 8L * pieces * length;
        cairn = builder().incremental().parts(Parts.of(parts)).keepLast(2).build();
        AtomicLong written = new AtomicLong();
        double[] all = new double[pieces * length];
        on(2, (session, rank) -> {
            double[][] own = new double[pieces][length];
            for (int piece = rank; piece < pieces; piece += 2) {
                session.bind("cells", span(all.length, (long) piece * length, (piece + 1L) * length), own[piece]);
            }
            for (int step = 1; step <= commits; step++) {
                for (int piece = 4 * step; piece < 4 * step + 4; piece++) {
                    own[piece % pieces][step] = step;
                    all[piece % pieces * length + step] = step;
                }
                CommitReport report = commit(session);
                if (rank == 0) {
                    written.addAndGet(step > 2 ? report.bytesWritten() : 0);
                    assertThat(report.checkpoint().partCount()).isLessThanOrEqualTo(64);
                    assertThat(bytesOnDisk()).isLessThan(4 * stateBytes);
                }
            }
        });
        assertThat(written.get() / (commits - 2)).isLessThan(stateBytes / 10);
        assertThat(Arrays.equals(stored("cells"), all)).isTrue();
    }

    private long bytesOnDisk() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files
                    .collect(Collectors.toMap(
                            IncrementalTest::keyOf, file -> file.toFile().length(), Math::max))
                    .values()
                    .stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
    }
}
