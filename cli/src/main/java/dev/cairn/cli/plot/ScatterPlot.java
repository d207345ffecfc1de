package dev.cairn.cli.plot;

import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Positions;
import dev.cairn.cli.support.Quantity;
import dev.cairn.cli.support.Text;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws the rows of a table, or the particles of a group, as dots. The columns are read twice, and never held whole. */
final class ScatterPlot {
    private static final int MOST_LISTED = 12;
    private static final int FEWEST_TICKS = 3;

    private interface RowAction {
        void accept(double x, double y, double value);
    }

    private final CheckpointReader reader;
    private final String group;
    private final List<Quantity> columns;
    private final Quantity across;
    private final Quantity up;
    private final @Nullable Quantity colour;
    private final boolean isMap;

    /** Columns that are not named are the positions, and then the next that are not whole numbers. */
    ScatterPlot(
            CheckpointReader reader, String group, @Nullable String x, @Nullable String y, @Nullable String colourBy) {
        this.reader = reader;
        this.group = group;
        columns = reader.arrays().stream()
                .filter(path -> path.startsWith(group + "/"))
                .flatMap(path -> Quantity.allOf(reader, path).stream())
                .toList();
        List<Quantity> positions = Positions.find(reader, Positions.besideAxes(reader), group, List.of())
                .map(Positions::coordinates)
                .orElse(List.of());
        Quantity named = y == null ? null : column(y);
        across = x != null
                ? column(x)
                : positions.stream()
                        .filter(each -> !each.equals(named))
                        .findFirst()
                        .orElseThrow(this::noPositions);
        up = named != null
                ? named
                : Stream.concat(
                                positions.stream(),
                                columns.stream()
                                        .filter(each -> each.type() == double.class || each.type() == float.class))
                        .filter(each -> !each.equals(across) && each.count() == across.count())
                        .findFirst()
                        .orElseThrow(this::noPositions);
        colour = colourBy == null ? null : column(colourBy);
        isMap = positions.contains(across) && positions.contains(up);
        for (Quantity other : List.of(up, Objects.requireNonNullElse(colour, up))) {
            if (other.count() != across.count()) {
                throw new CommandFailure(across.array() + " has " + Text.count(across.count(), "row") + ", and "
                        + other.array() + " has " + other.count() + ". Name columns of one table");
            }
        }
        if (across.count() > SliceReader.MOST_CELLS) {
            throw new CommandFailure(group + " has " + Text.count(across.count(), "row") + ", and plot reads at most "
                    + Text.count(SliceReader.MOST_CELLS, "row"));
        }
    }

    private CommandFailure noPositions() {
        return new CommandFailure(
                "It is not clear where the rows of " + group + "/ are. Name two columns with -x and -y; " + known());
    }

    private Quantity column(String name) {
        return columns.stream()
                .filter(each -> each.nameIn(group).equals(name))
                .findFirst()
                .orElseThrow(() -> new CommandFailure(group + "/ has no column of numbers '" + name + "'; " + known()));
    }

    private String known() {
        return columns.isEmpty()
                ? "it has none, but 'cairn show' lists its arrays"
                : "it has "
                        + columns.stream()
                                .limit(MOST_LISTED)
                                .map(each -> each.nameIn(group))
                                .collect(Collectors.joining(", "))
                        + (columns.size() > MOST_LISTED ? " and more" : "");
    }

    Figure draw(Size size, Style style) {
        DoubleSummaryStatistics xs = new DoubleSummaryStatistics();
        DoubleSummaryStatistics ys = new DoubleSummaryStatistics();
        DoubleSummaryStatistics values = new DoubleSummaryStatistics();
        forEachRow((x, y, value) -> {
            xs.accept(x);
            ys.accept(y);
            if (Double.isFinite(value) && (!style.log || value > 0)) {
                values.accept(value);
            }
        });
        Scale right = covering(xs, false).padded();
        Scale top = covering(ys, false).padded();
        Scale shades = shades(covering(values, style.log), style);
        Figure figure = new Figure(
                size, isMap ? (right.high() - right.low()) / (top.high() - top.low()) : Double.NaN, colour != null);
        figure.bottomAxis(title(across), Ticks.of(right, Math.max(FEWEST_TICKS, figure.ticksAcross())));
        figure.leftAxis(title(up), Ticks.of(top, Math.max(FEWEST_TICKS, figure.ticksUp())));
        Set<Mark> marks = drawDots(figure, right, top, shades);
        if (colour != null) {
            figure.colourBar(
                    title(colour),
                    Ticks.of(shades, figure.ticksUp()),
                    Colours::ofValue,
                    values.getMin() < shades.low(),
                    values.getMax() > shades.high());
        }
        long lost = across.count() - xs.getCount();
        figure.footer(
                marks.stream()
                        .map(mark -> new Figure.Key(mark.colour, mark.label))
                        .toList(),
                Text.count(xs.getCount(), "row") + (lost == 0 ? "" : ", and " + lost + " with no finite position"));
        return figure;
    }

    private Set<Mark> drawDots(Figure figure, Scale right, Scale top, Scale shades) {
        int width = figure.area.width;
        int height = figure.area.height;
        int[] pixels = new int[width * height];
        Arrays.fill(pixels, Colours.PAPER);
        // Together the dots cover about a tenth of the area.
        int radius = (int) Math.min(
                figure.em / 4.0, 0.3 + Math.sqrt(0.03 * pixels.length / (double) Math.max(1, across.count())));
        Set<Mark> marks = EnumSet.noneOf(Mark.class);
        forEachRow((x, y, value) -> {
            Mark mark = colour == null ? null : markOf(value, shades.log());
            int ink = colour == null
                    ? Colours.LINE
                    : mark != null ? mark.colour : Colours.ofValue(shades.fraction(value));
            if (mark != null) {
                marks.add(mark);
            }
            int column = Figure.pixel(right.fraction(x), width);
            int row = Figure.pixel(top.fraction(y), height);
            for (int dy = Math.max(-radius, -row); dy <= Math.min(radius, height - 1 - row); dy++) {
                int reach = (int) Math.sqrt(radius * (radius + 1.0) - dy * dy);
                Arrays.fill(
                        pixels,
                        (row + dy) * width + Math.max(0, column - reach),
                        (row + dy) * width + Math.min(width, column + reach + 1),
                        ink);
            }
        });
        figure.paint((x, y) -> pixels[y * width + x]);
        return marks;
    }

    private static @Nullable Mark markOf(double value, boolean log) {
        if (Double.isFinite(value)) {
            return log && value <= 0 ? Mark.NOT_POSITIVE : null;
        }
        return Double.isNaN(value) ? Mark.NAN : value > 0 ? Mark.PLUS_INFINITY : Mark.MINUS_INFINITY;
    }

    private static Scale covering(DoubleSummaryStatistics values, boolean log) {
        return values.getCount() == 0
                ? Scale.covering(1, 1, log)
                : Scale.covering(values.getMin(), values.getMax(), log);
    }

    private static Scale shades(Scale data, Style style) {
        double low =
                style.min != null ? style.min : Math.min(data.low(), Objects.requireNonNullElse(style.max, data.low()));
        return Scale.covering(low, style.max != null ? style.max : Math.max(data.high(), low), style.log);
    }

    private String title(Quantity column) {
        return Values.withUnits(column.nameIn(group), Values.units(reader, column.array()));
    }

    /** Passes over the rows that have no finite position. */
    private void forEachRow(RowAction action) {
        for (long first = 0; first < across.count(); first += Values.MOST) {
            long count = Math.min(Values.MOST, across.count() - first);
            double[] xs = Values.read(reader, across.array(), across.rows(first, count));
            double[] ys = Values.read(reader, up.array(), up.rows(first, count));
            double[] values = colour == null ? xs : Values.read(reader, colour.array(), colour.rows(first, count));
            for (int row = 0; row < count; row++) {
                if (Double.isFinite(xs[row]) && Double.isFinite(ys[row])) {
                    action.accept(xs[row], ys[row], values[row]);
                }
            }
        }
    }
}
