package dev.cairn.benchmarks;

import dev.cairn.api.Block;
import dev.cairn.api.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads the layouts that the peers read: one piece a line, as peers/layouts.py prints them. */
final class Layout {
    private Layout() {}

    static List<State> piecesOf(int rank, String workload, Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        List<State> pieces = new ArrayList<>();
        for (String line : lines) {
            long[] words = Arrays.stream(line.split(" ", -1))
                    .mapToLong(Long::parseLong)
                    .toArray();
            if (words[11] == rank) {
                Block block = Block.of(
                                Arrays.copyOfRange(words, 1, 4),
                                Arrays.copyOfRange(words, 4, 7),
                                Arrays.copyOfRange(words, 7, 10))
                        .withGhosts((int) words[10]);
                Rows run = Rows.of((int) words[9], words[6], words[3]);
                pieces.add(
                        switch (workload) {
                            case "particles" -> new Particles(run);
                            case "shuffled" -> Nodes.shuffled(run, lines.hashCode());
                            default -> new Zone((int) words[0], block);
                        });
            }
        }
        return pieces;
    }
}
