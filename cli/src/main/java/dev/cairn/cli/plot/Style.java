package dev.cairn.cli.plot;

import dev.cairn.cli.support.Terminal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how values become colours or heights. */
final class Style {
    @Option(names = "--min", paramLabel = "VALUE", description = "The low end of the scale (the slice's least value).")
    @Nullable
    Double min;

    @Option(names = "--max", paramLabel = "VALUE", description = "The high end of the scale (its greatest value).")
    @Nullable
    Double max;

    @Option(names = "--log", description = "Use a logarithmic scale. Values of zero or less are grey.")
    boolean log;

    @Option(
            names = "--reduce",
            paramLabel = "HOW",
            description = "What a pixel shows of several cells: mean (the default), min or max.")
    Reduction reduction = Reduction.MEAN;

    void check(Terminal terminal) {
        for (Double end : Arrays.asList(min, max)) {
            if (end != null && (!Double.isFinite(end) || (log && end <= 0))) {
                throw terminal.misuse("--min and --max must be finite" + (log ? ", and above 0 with --log" : ""));
            }
        }
        if (min != null && max != null && min >= max) {
            throw terminal.misuse("--min must be less than --max");
        }
    }
}
