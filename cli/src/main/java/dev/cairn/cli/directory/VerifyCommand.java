package dev.cairn.cli.directory;

import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Bar;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Inputs;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.RunFiles;
import dev.cairn.cli.support.Terminal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cairn verify}. */
@Command(
        name = "verify",
        header = "Checks every checksum of checkpoints.",
        description =
                "Names the first damaged array and region of each file, and goes on to the next file. A directory with no checkpoints is a failure.",
        footerHeading = "%nExamples:%n",
        footer = {"  cairn verify out/checkpoint-000042.h5", "  cairn verify out && cp -r out /archive"})
public final class VerifyCommand implements Callable<Integer> {
    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(paramLabel = "FILE|DIR", arity = "1..*", description = "A checkpoint, or the directory of a run.")
    private List<Location> paths = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Mixin
    private final Inputs inputs = new Inputs();

    @Override
    public Integer call() {
        List<Verdict> verdicts = new ArrayList<>();
        for (Location path : paths) {
            if (path.isDirectory()) {
                verifyDirectory(path, verdicts);
            } else {
                report(verify(path), verdicts);
            }
        }
        if (json) {
            terminal.json(verdicts.stream().map(Verdict::toJson));
        } else if (verdicts.size() > 1) {
            Map<Verdict.Status, Long> counts = verdicts.stream()
                    .collect(Collectors.groupingBy(Verdict::status, TreeMap::new, Collectors.counting()));
            terminal.line(counts.entrySet().stream()
                    .map(count -> count.getValue() + " " + count.getKey())
                    .collect(Collectors.joining(", ")));
        }
        return verdicts.stream()
                .map(Verdict::status)
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .exit;
    }

    private void verifyDirectory(Location directory, List<Verdict> verdicts) {
        int before = verdicts.size();
        NavigableMap<Long, Location> files = RunFiles.in(directory).checkpoints();
        while (!files.isEmpty()) {
            for (Location file : files.values()) {
                Verdict verdict = verify(file);
                if (verdict.problem() == null || !RunFiles.isGone(file)) {
                    report(verdict, verdicts);
                }
            }
            if (verdicts.size() > before) {
                return;
            }
            // A job has pruned them all, so it has written newer ones.
            files = RunFiles.in(directory).checkpoints().tailMap(files.lastKey(), false);
        }
        report(
                new Verdict(
                        directory,
                        Verdict.Status.NOT_CHECKED,
                        directory + " has no checkpoints. Name the directory of a run"),
                verdicts);
    }

    private Verdict verify(Location file) {
        return Verdict.of(file, () -> {
            try (CheckpointReader reader = inputs.open(file);
                    Bar bar = terminal.progress(file.name())) {
                if (!inputs.isUnchecked()) {
                    Verdict.requireCheckpoint(reader, file);
                }
                reader.verify(progress -> bar.update(progress.bytesDone(), progress.bytesTotal()));
                reader.unreadable().forEach((path, reason) -> {
                    throw new CommandFailure(path + " of " + file + " cannot be read: " + reason);
                });
                return reader.isCheckpoint() ? Verdict.Status.OK : Verdict.Status.READABLE;
            }
        });
    }

    private void report(Verdict verdict, List<Verdict> verdicts) {
        verdicts.add(verdict);
        if (json) {
            return;
        }
        if (verdict.problem() == null) {
            terminal.line(verdict.line());
        } else {
            terminal.warn(verdict.problem());
        }
    }
}
