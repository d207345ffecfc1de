package dev.cairn.cli.support;

import dev.cairn.api.CheckpointReader;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where the particles or the nodes of a group or a table are, as the names of its arrays tell.
 *
 * @param coordinates one to three of them, x first
 */
public record Positions(String group, long count, List<Quantity> coordinates) {
    private static final List<String> VECTORS =
            List.of("position", "positions", "pos", "points", "coordinates", "vertices");
    private static final List<String> AXES = List.of("x", "y", "z");

    /** Looks among the arrays {@link #besideAxes} for the given names, or else for the usual ones. */
    public static Optional<Positions> find(
            CheckpointReader reader, Set<String> arrays, String group, List<String> given) {
        Stream<List<String>> usual = Stream.concat(
                VECTORS.stream()
                        .flatMap(name -> Stream.of(
                                List.of(name),
                                AXES.stream().map(axis -> name + "/" + axis).toList())),
                Stream.of(AXES));
        return Stream.concat(Stream.of(given), usual)
                .map(names -> names.stream()
                        .map(name -> group + "/" + name)
                        .takeWhile(arrays::contains)
                        .toList())
                .map(paths -> paths.stream()
                        .flatMap(path -> Quantity.allOf(reader, path).stream())
                        .toList())
                .filter(all -> !all.isEmpty()
                        && all.size() <= AXES.size()
                        && all.stream()
                                .allMatch(each -> each.count() == all.get(0).count()))
                .findFirst()
                .map(all -> new Positions(group, all.get(0).count(), all));
    }

    /** The paths of the arrays, but those that hold the coordinates along an axis of a grid. */
    public static Set<String> besideAxes(CheckpointReader reader) {
        Set<String> arrays = new HashSet<>(reader.arrays());
        for (String path : reader.arrays()) {
            reader.axes(path).stream()
                    .map(axis -> path.substring(0, path.lastIndexOf('/') + 1) + axis)
                    .filter(line -> arrays.contains(line) && reader.shape(line).length == 1)
                    .forEach(arrays::remove);
        }
        return arrays;
    }
}
