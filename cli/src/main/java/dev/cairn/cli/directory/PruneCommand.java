package dev.cairn.cli.directory;

import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.cli.support.Bar;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.RunFiles;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Text;
import dev.cairn.session.Cairn;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cairn prune}. */
@Command(
        name = "prune",
        header = "Deletes old checkpoints, as a commit would.",
        description =
                "Only ancestors of the newest checkpoint go, and never a pinned one. The newest N are verified first; if the newest of all is damaged, nothing is deleted. It is safe beside a running job.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  cairn prune out --keep-last 3 --dry-run",
            "  touch out/checkpoint-000042.h5.keep      # a pin",
            "  cairn prune out --keep-last 3 --keep-every 100"
        })
public final class PruneCommand implements Callable<Integer> {
    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(paramLabel = "DIR", description = "The directory of a run.")
    private Location directory = Location.UNSET;

    @Option(
            names = "--keep-last",
            paramLabel = "N",
            required = true,
            description = "Keep the newest N sound checkpoints.")
    private int keepLast;

    @Option(names = "--keep-every", paramLabel = "K", description = "Also keep those whose number is a multiple of K.")
    private @Nullable Integer keepEvery;

    @Option(
            names = {"-n", "--dry-run"},
            description = "Verify and tell what would go, but delete nothing.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() {
        if (keepLast < 1 || (keepEvery != null && keepEvery < 1)) {
            throw terminal.misuse("--keep-last and --keep-every must be 1 or more");
        }
        RunFiles before = RunFiles.in(directory);
        Map<Location, Long> sizes =
                before.checkpoints().values().stream().collect(Collectors.toMap(file -> file, before::size));
        // The library knows the parts too. Whatever is wrong with a file is told below.
        try {
            builder()
                    .onWarning((rank, warning) -> {})
                    .build()
                    .checkpoints()
                    .forEach(each -> sizes.put(inRun(each.uri()), each.size()));
        } catch (StorageException e) {
            // A file that cannot be opened can still be pruned, and counts with its listed size.
        }
        List<String> damage = new ArrayList<>();
        List<Location> expired = prune(damage).stream().map(this::inRun).toList();
        long bytes =
                expired.stream().mapToLong(file -> sizes.getOrDefault(file, 0L)).sum();
        List<Location> kept =
                new ArrayList<>(RunFiles.in(directory).checkpoints().values());
        kept.removeAll(new HashSet<>(expired));
        damage.forEach(terminal::warn);
        if (json) {
            terminal.json(Json.object(
                    "dryRun", dryRun, "expired", expired, "bytes", bytes, "kept", kept, "problems", damage));
        } else {
            String verb = dryRun ? "would delete " : "deleted ";
            expired.forEach(file -> terminal.line(verb + file));
            terminal.line(verb + Text.count(expired.size(), "checkpoint") + " (" + Text.bytes(bytes) + "), leaving "
                    + kept.size());
        }
        return damage.isEmpty() ? Exit.FINE : Exit.FOUND;
    }

    private Cairn.Builder builder() {
        Cairn.Builder builder = Cairn.builder().timeout(Duration.ofMinutes(1));
        return directory.local() != null ? builder.directory(directory.local()) : builder.location(directory.uri());
    }

    private Location inRun(URI file) {
        return directory.resolve(file.getPath().substring(file.getPath().lastIndexOf('/') + 1));
    }

    private List<URI> prune(List<String> damage) {
        try (Bar bar = terminal.progress("Verifying")) {
            Cairn.Builder builder = builder()
                    .keepLast(keepLast)
                    .onWarning((rank, warning) -> damage.add(Text.forCommand(warning)))
                    .onProgress(progress -> bar.update(progress.bytesDone(), progress.bytesTotal()));
            SessionFactory factory = (keepEvery == null ? builder : builder.keepEvery(keepEvery)).build();
            return dryRun ? factory.prunableUris() : factory.pruneUris();
        }
    }
}
