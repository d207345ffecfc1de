package dev.cairn.cli.show;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.OwnedRegion;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.RunFiles;
import dev.cairn.cli.support.Table;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Text;
import dev.cairn.cli.support.Tree;
import dev.cairn.cli.support.Values;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a file at and below one path, as text or JSON. */
final class Overview {
    private final Location file;
    private final CheckpointReader reader;
    private final Tree tree;
    private final String top;
    private final List<String> arrays = new ArrayList<>();
    private final List<String> groups = new ArrayList<>();
    private final Map<String, String> unreadable = new TreeMap<>();
    private final Map<String, Writers> writers = new HashMap<>();

    Overview(Location file, CheckpointReader reader, String top) {
        this.file = file;
        this.reader = reader;
        this.top = top;
        tree = new Tree(reader);
        if (!tree.paths().contains(top)) {
            throw new CommandFailure(
                    file + " has no group or array " + top + ". Leave the path out to see what it has");
        }
        unreadable.putAll(reader.unreadable());
        unreadable.keySet().removeIf(path -> !Tree.isWithin(path, top));
        tree.paths().stream()
                .filter(path -> Tree.isWithin(path, top) && !unreadable.containsKey(path))
                .forEach(path -> (tree.isArray(path) ? arrays : groups).add(path));
        Stream.concat(groups.stream(), arrays.stream())
                .forEach(path -> tree.unreadableAttributes(path)
                        .forEach((name, reason) -> unreadable.put(Tree.attributeAt(path, name), reason)));
        pieces().forEach(piece ->
                writers.computeIfAbsent(piece.array(), path -> new Writers()).add(piece.rank()));
    }

    private Stream<OwnedRegion> pieces() {
        return reader.owners().filter(piece -> Tree.isWithin(piece.array(), top));
    }

    Map<String, @Nullable Object> toJson(boolean withPieces) {
        Map<String, @Nullable Object> json = Json.object(
                "file",
                file,
                "bytes",
                bytes(),
                "checkpoint",
                reader.isCheckpoint() ? Json.of(reader.checkpoint()) : null,
                "groups",
                groups.stream().map(path -> Json.object("path", path, "attributes", tree.attributes(path))),
                "arrays",
                arrays.stream().map(this::arrayToJson),
                "unreadable",
                unreadable);
        if (withPieces) {
            json.put("owners", pieces().map(Pieces::toJson));
        }
        return json;
    }

    private Map<String, @Nullable Object> arrayToJson(String path) {
        return Json.object(
                "path",
                path,
                "type",
                reader.elementType(path),
                "cells",
                reader.cellType(path).name().toLowerCase(Locale.ROOT),
                "shape",
                reader.shape(path),
                "axes",
                reader.axes(path),
                "componentAxis",
                reader.componentAxis(path).stream().boxed().findFirst().orElse(null),
                "sparse",
                reader.isSparse(path),
                "chunks",
                reader.chunkShape(path),
                "compression",
                reader.compression(path),
                "attributes",
                tree.attributes(path),
                "writtenBy",
                Optional.ofNullable(writers.get(path)).map(Writers::toJson).orElse(null));
    }

    /** Prints at most {@code limit} items of each kind. */
    void print(Terminal terminal, int limit, boolean withPieces) {
        terminal.line(file + ": " + Text.bytes(bytes()) + ", " + origin());
        if (!arrays.isEmpty()) {
            terminal.line("");
            Table table = new Table("ARRAY", "TYPE", "SHAPE", "AXES", "CHUNKS", "COMPRESSION", "WRITTEN BY");
            arrays.stream().limit(limit).forEach(path -> addRow(table, path));
            table.print(terminal);
            printRest(terminal, arrays.size() - limit, "array");
        }
        List<String> described = Stream.concat(groups.stream(), arrays.stream().limit(limit))
                .filter(path -> !(tree.isArray(path) || path.equals("/"))
                        || !tree.attributes(path).isEmpty())
                .sorted()
                .toList();
        if (!described.isEmpty()) {
            terminal.line("");
            terminal.line("GROUPS AND ATTRIBUTES");
            described.stream().limit(limit).forEach(path -> printAttributes(terminal, path, limit));
            printRest(terminal, described.size() - limit, "path");
        }
        if (!unreadable.isEmpty()) {
            terminal.line("");
            terminal.line("UNREADABLE");
            unreadable.entrySet().stream()
                    .limit(limit)
                    .forEach(each -> terminal.line(each.getKey() + ": " + each.getValue()));
            printRest(terminal, unreadable.size() - limit, "path");
        }
        if (withPieces) {
            terminal.line("");
            terminal.line(writers.isEmpty() ? "No owners are recorded" : "OWNERS");
            pieces().map(Pieces::line).forEach(terminal::line);
        }
    }

    private long bytes() {
        return reader.isCheckpoint() ? reader.checkpoint().size() : RunFiles.sizeOf(file);
    }

    private String origin() {
        if (!reader.isCheckpoint()) {
            return "read as plain HDF5";
        }
        Checkpoint checkpoint = reader.checkpoint();
        return "checkpoint " + checkpoint.sequence()
                + (checkpoint.parent().isPresent()
                        ? " (parent " + checkpoint.parent().getAsLong() + ")"
                        : "")
                + ", committed " + checkpoint.committedAt().truncatedTo(ChronoUnit.SECONDS)
                + " by " + Text.count(checkpoint.rankCount(), "rank")
                + (checkpoint.partCount() == 0 ? "" : ", in " + Text.count(checkpoint.partCount(), "part"));
    }

    private String typeOf(String path) {
        return switch (reader.cellType(path)) {
            case TEXT -> "text";
            case COMPLEX -> "complex " + reader.elementType(path);
            default -> reader.elementType(path).toString();
        };
    }

    private void addRow(Table table, String path) {
        List<String> axes = reader.axes(path);
        table.add(
                path,
                typeOf(path) + (reader.isSparse(path) ? ", sparse" : ""),
                Text.shape(reader.shape(path)),
                axes.stream().allMatch(String::isEmpty)
                        ? ""
                        : axes.stream().map(name -> name.isEmpty() ? "-" : name).collect(Collectors.joining(", ")),
                Text.shape(reader.chunkShape(path)),
                reader.compression(path),
                Objects.toString(writers.get(path), ""));
    }

    private void printAttributes(Terminal terminal, String path, int limit) {
        terminal.line(path + (path.equals("/") && reader.isCheckpoint() ? " (tags)" : ""));
        Map<String, Object> attributes = tree.attributes(path);
        attributes.entrySet().stream()
                .limit(limit)
                .forEach(each -> terminal.line("  " + each.getKey() + " = " + Values.brief(each.getValue())));
        printRest(terminal, attributes.size() - limit, "attribute");
    }

    private static void printRest(Terminal terminal, int count, String noun) {
        if (count > 0) {
            terminal.line("... and " + Text.count(count, "more " + noun) + "; name a path, or add --all");
        }
    }
}
