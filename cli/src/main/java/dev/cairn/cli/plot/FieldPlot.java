package dev.cairn.cli.plot;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Path2D;
import java.util.BitSet;

/** Draws the values of a slice: as colours over two axes, or as a line over one. */
final class FieldPlot {
    private static final int SHOWN = 0;
    private static final int LEAST = 1;
    private static final int GREATEST = 2;

    private final Sheet sheet;
    private final Figure figure;
    private final Raster raster;
    private final Style style;
    private final boolean line;

    FieldPlot(Sheet sheet, Style style, boolean line) {
        this.sheet = sheet;
        this.style = style;
        this.line = line;
        figure = sheet.figure();
        raster = line
                ? new Raster(sheet.columns(), sheet.rows(), style.log, style.reduction, Reduction.MIN, Reduction.MAX)
                : new Raster(sheet.columns(), sheet.rows(), style.log, style.reduction);
    }

    /** To be filled before {@link #draw}. */
    Raster raster() {
        return raster;
    }

    void draw(String quantity, long unwrittenCells) {
        Scale scale = raster.scale(style.min, style.max);
        if (line) {
            Scale padded = scale.padded();
            drawLine(
                    quantity,
                    new Scale(
                            style.min != null ? scale.low() : padded.low(),
                            style.max != null ? scale.high() : padded.high(),
                            style.log));
        } else {
            drawColours(quantity, scale);
        }
        figure.footer(raster.legend(unwrittenCells), range() + reduction());
    }

    private String range() {
        if (raster.least() >= raster.greatest()) {
            return raster.least() > raster.greatest()
                    ? "no finite value"
                    : "constant at " + Ticks.text(raster.least(), 9);
        }
        int digits = 6;
        while (digits < 17 && Ticks.text(raster.least(), digits).equals(Ticks.text(raster.greatest(), digits))) {
            digits++;
        }
        return "min " + Ticks.text(raster.least(), digits) + ", max " + Ticks.text(raster.greatest(), digits);
    }

    private String reduction() {
        if (!sheet.reduces()) {
            return "";
        }
        return "  ·  each pixel shows the " + style.reduction + " of its cells"
                + (line ? ", and the band their range" : "");
    }

    private void drawColours(String quantity, Scale scale) {
        figure.paint((x, y) -> {
            int bin = sheet.binAt(x, y);
            Mark mark = raster.mark(bin);
            return mark != null ? mark.colour : Colours.ofValue(scale.fraction(raster.value(SHOWN, bin)));
        });
        if (raster.least() <= raster.greatest() || style.min != null || style.max != null) {
            boolean below = style.min != null && raster.least() < scale.low();
            figure.colourBar(
                    quantity,
                    Ticks.of(scale, figure.ticksUp()),
                    Colours::ofValue,
                    below,
                    raster.greatest() > scale.high());
        }
    }

    private void drawLine(String quantity, Scale scale) {
        Ticks ticks = Ticks.of(scale, figure.ticksUp());
        figure.leftAxis(quantity, ticks);
        BitSet grid = new BitSet();
        ticks.ticks().forEach(tick -> grid.set(Figure.pixel(tick.fraction(), figure.area.height)));
        figure.paint((x, y) -> {
            int bin = sheet.binAt(x, 0);
            Mark mark = raster.mark(bin);
            if (mark != null) {
                return mark.colour;
            }
            boolean inBand = sheet.reduces() && y + 1 >= height(scale, LEAST, bin) && y <= height(scale, GREATEST, bin);
            return inBand ? Colours.BAND : grid.get(y) ? Colours.GRID : Colours.PAPER;
        });
        Graphics2D pen = figure.areaPen();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        pen.setColor(new Color(Colours.LINE));
        pen.setStroke(new BasicStroke(figure.em / 8f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND));
        Path2D path = new Path2D.Double();
        Bins bins = sheet.columns();
        double radius = figure.em / 5.0;
        for (int bin = 0; bin < bins.count(); bin++) {
            if (hasValue(bin)) {
                double x = bins.middles()[bin];
                double y = height(scale, SHOWN, bin);
                if (hasValue(bin - 1)) {
                    path.lineTo(x, y);
                } else {
                    path.moveTo(x, y);
                }
                if (bins.count() * 3 * radius < figure.area.width || !(hasValue(bin - 1) || hasValue(bin + 1))) {
                    pen.fill(new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius));
                }
            }
        }
        pen.draw(path);
        pen.dispose();
    }

    private boolean hasValue(int bin) {
        return bin >= 0 && bin < sheet.columns().count() && raster.mark(bin) == null;
    }

    /** In pixels. Values far outside the scale are drawn nearer, where a line to them is as steep to the eye. */
    private double height(Scale scale, int reduction, int bin) {
        double value = raster.value(reduction, bin);
        double fraction = scale.log() && value <= 0 ? -1 : scale.fraction(value);
        return Math.max(-1000, Math.min(1000, fraction)) * figure.area.height;
    }
}
