package dev.cairn.cli.directory;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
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
        header = "Lists the checkpoints of a run.",
        description =
                "Gives each one's time, size, ranks, parent, pin and tags, oldest first, and names the files that are damaged or too new. It reads no cells; 'cairn verify' does.",
        footerHeading = "%nExamples:%n",
        footer = {"  cairn list out", "  cairn list out --json | jq -r 'map(select(.status == \"ok\"))[-1].file'"})
public final class ListCommand implements Callable<Integer> {
    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(paramLabel = "DIR", description = "The directory of a run.")
    private Location directory = Location.UNSET;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    private record Entry(
            long sequence,
            Verdict verdict,
            long bytes,
            boolean pinned,
            @Nullable Checkpoint checkpoint) {}

    @Override
    public Integer call() {
        RunFiles files = RunFiles.in(directory);
        List<Entry> entries = files.checkpoints().entrySet().stream()
                .map(file -> read(files, file.getKey(), file.getValue()))
                .filter(entry -> entry.checkpoint() != null
                        || !RunFiles.isGone(entry.verdict().file()))
                .toList();
        if (json) {
            terminal.json(entries.stream().map(ListCommand::toJson));
        } else if (entries.isEmpty()) {
            terminal.line(directory + " has no checkpoints");
        } else {
            print(entries);
        }
        return entries.stream().anyMatch(entry -> entry.verdict().status() == Verdict.Status.DAMAGED)
                ? Exit.FOUND
                : Exit.FINE;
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

    private void print(List<Entry> entries) {
        Table table = new Table("FILE", "COMMITTED", "SIZE", "RANKS", "PARENT", "NOTES", "TAGS");
        for (Entry entry : entries) {
            Checkpoint checkpoint = entry.checkpoint();
            String name = entry.verdict().file().name();
            String size = Text.bytes(entry.bytes());
            if (checkpoint == null) {
                table.add(name, "-", size, "-", "-", entry.verdict().status() + (entry.pinned() ? ", pinned" : ""), "");
            } else {
                table.add(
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
                                        .collect(Collectors.joining(" ")));
            }
        }
        table.print(terminal);
        terminal.line(Text.count(entries.size(), "file") + ", "
                + Text.bytes(entries.stream().mapToLong(Entry::bytes).sum()));
        entries.stream()
                .map(Entry::verdict)
                .filter(verdict -> verdict.problem() != null)
                .forEach(verdict -> terminal.line(verdict.line()));
    }
}
