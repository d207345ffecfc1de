package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Phase;
import dev.cairn.api.Progress;
import dev.cairn.api.RankReport;
import dev.cairn.api.io.ForwardingFile;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.IoEvent;
import dev.cairn.api.io.LoggingLayer;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reports, traces and progress: where a call's time and bytes went. */
class ReportsTest extends OnThreads {
    private static final int CELLS = 600_000;

    @Checkpointed("line")
    record Line(@Decomposition Block block, @FieldArray double[] cells) {
        static Line of(int rank, int ranks) {
            Block block = Block.split(new long[] {CELLS}, ranks, rank);
            return new Line(block, new double[block.arrayLength()]);
        }
    }

    /** A disk whose syncs take a second on rank 1, and no time otherwise. */
    private static Storage slowSyncs(Storage below, int rank) {
        return new ForwardingStorage(below) {
            @Override
            public void syncDirectory(Path directory) {}

            @Override
            protected StorageFile wrap(Path path, StorageFile file) {
                return new ForwardingFile(file) {
                    @Override
                    public void sync() {
                        for (long end = System.nanoTime() + 1_000_000_000; rank == 1 && System.nanoTime() < end; ) {
                            LockSupport.parkNanos(end - System.nanoTime());
                        }
                    }
                };
            }
        };
    }

    @Test
    void aSlowDiskShowsAsSyncOnItsRankAndAsWaitingOnTheOthers() {
        cairn = builder().layer(ReportsTest::slowSyncs).build();
        CommitReport report = save(3, rank -> List.of(Line.of(rank, 3)));
        Duration slow = report.ranks().get(1).time(Phase.SYNC);
        assertThat(slow).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        for (int rank : new int[] {0, 2}) {
            RankReport other = report.ranks().get(rank);
            assertThat(other.time(Phase.WAIT)).isGreaterThan(slow.dividedBy(2)).isGreaterThan(other.time(Phase.SYNC));
        }
        assertThat(report.toString())
                .contains("the straggler is rank 1", "of it in SYNC", "I/O calls")
                .hasLineCount(5);
    }

    @Test
    void theCountersAgreeWithALoggingLayerBelowAnother() {
        List<IoEvent> events = new CopyOnWriteArrayList<>();
        cairn = builder()
                .layer(new LoggingLayer(events::add))
                .layer((below, rank) -> new ForwardingStorage(below) {})
                .build();
        CommitReport report = save(2, rank -> List.of(Line.of(rank, 2)));
        List<IoEvent> second =
                events.stream().filter(event -> event.rank() == 1).toList();
        assertThat(second).hasSize((int) report.ranks().get(1).ioCalls());
        assertThat(second.stream()
                        .filter(event -> event.operation().equals("write"))
                        .mapToLong(IoEvent::length)
                        .sum())
                .isEqualTo(report.ranks().get(1).bytesWritten())
                .isGreaterThan(4L * CELLS);
        assertThat(events)
                .filteredOn(event -> event.operation().equals("link")
                        && !event.path().toString().contains(".cairn-probe-"))
                .extracting(IoEvent::path)
                .containsExactly(report.checkpoint().path());
    }

    @Test
    void aTraceHasEveryWriteInsideAPhaseOfItsRank(@TempDir Path traces) {
        cairn = builder().trace(traces.resolve("new")).build().forRun("say \"hi\" \\");
        CommitReport report = save(3, rank -> List.of(Line.of(rank, 3)));
        for (int restart = 0; restart < 2; restart++) {
            on(2, (session, rank) -> load(session, Line.of(rank, 2)));
        }
        String judged = Judges.h5py(
                """
                import json, os, sys
                print(sorted(os.listdir(sys.argv[1])))
                events = json.load(open(sys.argv[1] + "/commit-000001.json"))["traceEvents"]
                print([e["args"]["name"] for e in events if e["ph"] == "M"])
                bars = [e for e in events if e["ph"] == "X"]
                writes = [e for e in bars if e["name"] == "write"]
                print([sum(e["args"]["length"] for e in writes if e["args"]["rank"] == rank) for rank in range(3)])
                print(all(e["ts"] >= 0 for e in bars), all(os.path.dirname(e["args"]["file"]) == sys.argv[2] for e in writes if ".cairn-probe-" not in e["args"]["file"]))
                print(all(any(p["cat"] == "phase" and p["tid"] == e["tid"] and p["ts"] <= e["ts"] and e["ts"] + e["dur"] <= p["ts"] + p["dur"] + 0.01
                              for p in bars) for e in writes))
                print(sum(e["name"] == "read" for e in json.load(open(sys.argv[1] + "/load-000001-2.json"))["traceEvents"]) > 4)
                """,
                traces.resolve("new").resolve("say \"hi\" \\"),
                report.checkpoint().path().getParent());
        assertThat(judged.lines())
                .containsExactly(
                        "['commit-000001.json', 'load-000001-2.json', 'load-000001.json']",
                        "['rank 0', 'rank 1', 'rank 2']",
                        report.ranks().stream()
                                .map(RankReport::bytesWritten)
                                .toList()
                                .toString(),
                        "True True",
                        "True",
                        "True");
    }

    @Test
    void aTraceThatCannotBeSavedIsOnlyAWarning() throws IOException {
        cairn = builder().trace(Files.createFile(directory.resolve("file"))).build();
        assertThat(save(Line.of(0, 1)).sequence()).isEqualTo(1);
        assertThat(warnings).singleElement().asString().contains("The trace commit-000001 was not saved");
    }

    @Test
    void progressRisesFromNothingToAllOnEveryRank() {
        List<Progress> heard = new CopyOnWriteArrayList<>();
        cairn = builder().onProgress(heard::add).build();
        save(2, rank -> List.of(Line.of(rank, 2)));
        on(2, (session, rank) -> load(session, Line.of(1 - rank, 2)));
        for (Progress.Kind kind : Progress.Kind.values()) {
            for (int rank : new int[] {0, 1}) {
                assertThat(heard.stream()
                                .filter(progress -> progress.kind() == kind && progress.rank() == rank)
                                .toList())
                        .startsWith(new Progress(kind, rank, 0, 4L * CELLS))
                        .endsWith(new Progress(kind, rank, 4L * CELLS, 4L * CELLS))
                        .isSortedAccordingTo(Comparator.comparingLong(Progress::bytesDone));
            }
        }
    }
}
