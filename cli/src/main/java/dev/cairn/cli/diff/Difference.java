package dev.cairn.cli.diff;

import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Terminal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One way in which the files differ at a path: its details for a script, and its lines for a person. */
record Difference(String path, String kind, Map<String, @Nullable Object> details, List<String> lines) {
    /** One that has a value, or none, on each side. */
    static Difference of(String path, String kind, @Nullable Object a, @Nullable Object b, String line) {
        return new Difference(path, kind, Json.object("a", a, "b", b), List.of(line));
    }

    Map<String, @Nullable Object> toJson() {
        Map<String, @Nullable Object> json = Json.object("path", path, "kind", kind);
        json.putAll(details);
        return json;
    }

    void print(Terminal terminal) {
        terminal.line(path + ": " + lines.get(0));
        lines.stream().skip(1).forEach(terminal::line);
    }
}
