package dev.cairn.cli.directory;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Inputs;
import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.RunFiles;
import dev.cairn.cli.support.Table;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Text;
import dev.cairn.cli.support.Values;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cairn list}. */
@Command(
        name = "list",
        header = "Lists the checkpoints of a run, or the runs of an ensemble.",
        description =
                "Gives each one's time, size, ranks, parent, pin and tags, oldest first, and names the files that are damaged or too new. Of each run in a subdirectory it gives the newest. It reads no cells; 'cairn verify' does.",
        footerHeading = "%nExamples:%n",
        footer = {"  cairn list out", "  cairn list out --json | jq -r 'map(select(.status == \"ok\"))[-1].file'"})
public final class ListCommand implements Callable<Integer> {
    /** Enough for a sweep over two parameters. */
    private static final int ENSEMBLE_DEPTH = 2;

    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(paramLabel = "DIR", description = "The directory of a run, or of several.")
    private Location directory = Location.UNSET;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    private record Entry(
            long sequence,
            Verdict verdict,
            long bytes,
            boolean pinned,
            @Nullable Checkpoint checkpoint) {}

    /** A run below the directory. */
    private record Member(String name, int checkpoints, Entry newest) {}

    @Override
    public Integer call() {
        RunFiles files = RunFiles.in(directory);
        List<Entry> entries = files.checkpoints().entrySet().stream()
                .map(file -> read(files, file.getKey(), file.getValue()))
                .filter(entry -> entry.checkpoint() != null
                        || !RunFiles.isGone(entry.verdict().file()))
                .toList();
        List<Member> runs = json && !entries.isEmpty() ? List.of() : runsBelow(files, "", ENSEMBLE_DEPTH);
        if (json) {
            terminal.json(Stream.concat(
                    entries.stream().map(ListCommand::toJson), runs.stream().map(ListCommand::toJson)));
        } else if (entries.isEmpty() && runs.isEmpty()) {
            terminal.line(directory + " has no checkpoints");
        }
        if (!json && !entries.isEmpty()) {
            print(entries);
        }
        if (!json && !runs.isEmpty()) {
            printRuns(runs);
        }
        Stream<Entry> judged = entries.isEmpty() ? runs.stream().map(Member::newest) : entries.stream();
        return judged.anyMatch(entry -> entry.verdict().status() == Verdict.Status.DAMAGED) ? Exit.FOUND : Exit.FINE;
    }

    private List<Member> runsBelow(RunFiles parent, String prefix, int depth) {
        List<Member> runs = new ArrayList<>();
        for (Location run : depth == 0 ? List.<Location>of() : parent.subdirectories()) {
            try {
                RunFiles files = RunFiles.in(run);
                Map.Entry<Long, Location> newest = files.checkpoints().lastEntry();
                if (newest == null) {
                    runs.addAll(runsBelow(files, prefix + run.name() + "/", depth - 1));
                } else {
                    runs.add(new Member(
                            prefix + run.name(),
                            files.checkpoints().size(),
                            read(files, newest.getKey(), newest.getValue())));
                }
            } catch (CommandFailure e) {
                terminal.warn(String.valueOf(e.getMessage()));
            }
        }
        return runs;
    }

    private static Map<String, @Nullable Object> toJson(Member run) {
        Map<String, @Nullable Object> json = toJson(run.newest());
        json.putAll(Json.object("run", run.name(), "checkpoints", run.checkpoints()));
        return json;
    }

    private void printRuns(List<Member> runs) {
        Table table =
                new Table("RUN", "CHECKPOINTS", "NEWEST", "COMMITTED", "SIZE", "RANKS", "PARENT", "NOTES", "TAGS");
        runs.forEach(run ->
                table.add(Stream.concat(Stream.of(run.name(), run.checkpoints()), Stream.of(cells(run.newest())))
                        .toArray()));
        table.print(terminal);
        terminal.line(Text.count(runs.size(), "run"));
        printProblems(runs.stream().map(Member::newest));
    }

    private static Entry read(RunFiles files, long sequence, Location file) {
        AtomicReference<@Nullable Checkpoint> checkpoint = new AtomicReference<>();
        Verdict verdict = Verdict.of(file, () -> {
            try (CheckpointReader reader = new Inputs().open(file)) {
                Verdict.requireCheckpoint(reader, file);
                checkpoint.set(reader.checkpoint());
                return Verdict.Status.OK;
            }
        });
        Checkpoint found = checkpoint.get();
        return new Entry(
                sequence, verdict, found == null ? files.size(file) : found.size(), files.isPinned(sequence), found);
    }

    private static Map<String, @Nullable Object> toJson(Entry entry) {
        Map<String, @Nullable Object> json = entry.verdict().toJson();
        json.putAll(Json.object("sequence", entry.sequence(), "bytes", entry.bytes(), "pinned", entry.pinned()));
        if (entry.checkpoint() != null) {
            json.putAll(Json.of(entry.checkpoint()));
        }
        return json;
    }

    private static Object[] cells(Entry entry) {
        Checkpoint checkpoint = entry.checkpoint();
        String name = entry.verdict().file().name();
        String size = Text.bytes(entry.bytes());
        if (checkpoint == null) {
            return new Object[] {
                name, "-", size, "-", "-", entry.verdict().status() + (entry.pinned() ? ", pinned" : ""), ""
            };
        }
        return new Object[] {
            name,
            checkpoint.committedAt().truncatedTo(ChronoUnit.SECONDS),
            size,
            checkpoint.rankCount(),
            checkpoint.parent().isPresent() ? checkpoint.parent().getAsLong() : "-",
            Stream.of(
                            checkpoint.partCount() == 0 ? "" : Text.count(checkpoint.partCount(), "part"),
                            entry.pinned() ? "pinned" : "")
                    .filter(note -> !note.isEmpty())
                    .collect(Collectors.joining(", ")),
            new TreeMap<>(checkpoint.tags())
                    .entrySet().stream()
                            .map(tag -> tag.getKey() + "=" + Values.brief(tag.getValue()))
                            .collect(Collectors.joining(" "))
        };
    }

    private void print(List<Entry> entries) {
        Table table = new Table("FILE", "COMMITTED", "SIZE", "RANKS", "PARENT", "NOTES", "TAGS");
        entries.forEach(entry -> table.add(cells(entry)));
        table.print(terminal);
        terminal.line(Text.count(entries.size(), "file") + ", "
                + Text.bytes(entries.stream().mapToLong(Entry::bytes).sum()));
        printProblems(entries.stream());
    }

    private void printProblems(Stream<Entry> entries) {
        entries.map(Entry::verdict)
                .filter(verdict -> verdict.problem() != null)
                .forEach(verdict -> terminal.line(verdict.line()));
    }
}
