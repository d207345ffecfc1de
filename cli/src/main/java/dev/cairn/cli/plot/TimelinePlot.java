package dev.cairn.cli.plot;

import dev.cairn.api.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Draws a trace with one bar for each rank, rank 0 at the top. It reads the file twice, and keeps one rank's spans at a time. */
@SuppressWarnings("EnumOrdinal")
final class TimelinePlot {
    private static final Phase[] PHASES = Phase.values();

    /** Each bin keeps a time for each phase, so a large picture gets bins of several pixels. */
    private static final int MOST_COLUMNS = 2048;

    private static final int MOST_ROWS = 1024;

    private final Trace trace;
    private final double[] phaseMicros = new double[PHASES.length];
    private double[] workMicros = new double[1];
    private int ranks;
    private double start = Double.POSITIVE_INFINITY;
    private double end = Double.NEGATIVE_INFINITY;
    private final boolean complete;

    TimelinePlot(Trace trace) {
        this.trace = trace;
        complete = trace.read(this::measure);
    }

    private void measure(int rank, Phase phase, double from, double micros) {
        ranks = Math.max(ranks, rank + 1);
        if (ranks > workMicros.length) {
            workMicros = Arrays.copyOf(workMicros, 2 * ranks);
        }
        workMicros[rank] += phase == Phase.WAIT ? 0 : micros;
        phaseMicros[phase.ordinal()] += micros;
        start = Math.min(start, from);
        end = Math.max(end, from + micros);
    }

    /** A few ranks need less height. */
    Size naturalSize() {
        return new Size(Size.DEFAULT.width(), Math.min(Size.DEFAULT.height(), 520 + 12 * ranks));
    }

    Figure draw(Size size, String title) {
        Figure figure = new Figure(size, Double.NaN, false);
        double span = Math.max(end - start, 0.001);
        int width = figure.area.width;
        int height = figure.area.height;
        int columns = Math.min(width, MOST_COLUMNS);
        Bins rows = Bins.even(ranks, Math.min(height, MOST_ROWS));
        float[] times = bin(rows, columns, span);
        double pitch = (double) height / rows.count();
        figure.paint((x, y) -> {
            double place = (height - y - 0.5) / pitch;
            int row = (int) place;
            boolean gap = pitch >= 6 && Math.abs(place % 1 - 0.5) > 0.4;
            return gap ? Colours.PAPER : colour(times, (row * columns + x * columns / width) * PHASES.length);
        });

        Unit unit = Unit.of(span);
        figure.bottomAxis(
                "time (" + unit.name() + ")",
                Ticks.of(new Scale(0, span / unit.micros(), false), figure.ticksAcross()));
        Ticks upwards = Ticks.ofIndices(0, ranks, 2 * height / (3 * figure.em));
        figure.leftAxis(
                "rank",
                new Ticks(
                        upwards.ticks().stream()
                                .map(tick -> new Ticks.Tick(1 - tick.fraction(), tick.label()))
                                .toList(),
                        upwards.note()));
        int busiest =
                IntStream.range(0, ranks).reduce(0, (best, rank) -> workMicros[rank] > workMicros[best] ? rank : best);
        figure.headings(
                title,
                ranks + (ranks == 1 ? " rank, " : " ranks, ") + duration(end - start) + "  ·  rank " + busiest
                        + " worked longest, " + duration(workMicros[busiest]));
        figure.footer(
                legend(),
                (complete ? "" : "the trace leaves out later spans  ·  ")
                        + (rows.reduces() ? "ranks share rows, where work hides waiting  ·  " : "")
                        + "shares are of all ranks' time");
        return figure;
    }

    /** Waiting counts as its mean over a row's ranks and work as its sum, so that one slow rank shows among many. */
    private float[] bin(Bins rows, int columns, double span) {
        float[] times = new float[rows.count() * columns * PHASES.length];
        trace.read((rank, phase, from, micros) -> {
            int row = rows.of(Math.min(rank, ranks - 1));
            double weight = phase == Phase.WAIT ? 1.0 / (rows.starts()[row + 1] - rows.starts()[row]) : 1;
            double left = (from - start) / span * columns;
            double right = Math.min(columns, left + micros / span * columns);
            for (int column = Math.max(0, (int) left); column < right; column++) {
                double overlap = Math.min(right, column + 1) - Math.max(left, column);
                times[(row * columns + column) * PHASES.length + phase.ordinal()] += (float) (weight * overlap);
            }
        });
        return times;
    }

    /** That of the phase which took most of a bin. */
    private static int colour(float[] times, int bin) {
        int longest = 0;
        for (int phase = 1; phase < PHASES.length; phase++) {
            longest = times[bin + phase] > times[bin + longest] ? phase : longest;
        }
        return times[bin + longest] > 0 ? Colours.of(PHASES[longest]) : Colours.PAPER;
    }

    private List<Figure.Key> legend() {
        double total = Arrays.stream(phaseMicros).sum();
        List<Figure.Key> keys = new ArrayList<>();
        for (Phase phase : PHASES) {
            double percent = 100 * phaseMicros[phase.ordinal()] / total;
            if (percent > 0) {
                String share = percent < 1 ? "<1" : Long.toString(Math.round(percent));
                keys.add(new Figure.Key(Colours.of(phase), phase.name().toLowerCase(Locale.ROOT) + " " + share + "%"));
            }
        }
        return keys;
    }

    private static String duration(double micros) {
        Unit unit = Unit.of(micros);
        return Ticks.text(micros / unit.micros(), 3) + " " + unit.name();
    }

    private record Unit(String name, double micros) {
        static Unit of(double micros) {
            return micros >= 1e6 ? new Unit("s", 1e6) : micros >= 1e3 ? new Unit("ms", 1e3) : new Unit("µs", 1);
        }
    }
}
