package dev.cairn.cli.plot;

import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Text;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.function.DoubleToIntFunction;
import java.util.function.IntBinaryOperator;

/** A picture in the making: a framed area for the data, with headings above, axes around and a legend below. */
final class Figure {
    /** Shapes further from a square than this are stretched to fill the picture. */
    private static final double MOST_ASPECT = 8;

    private static final int MOST_CHARS = 300;

    record Key(int colour, String label) {}

    final BufferedImage image;
    final Rectangle area;

    /** The size of the text, in which all margins are measured. */
    final int em;

    private final Graphics2D pen;
    private final Font font;
    private final int line;

    /** Takes the area's width over its height, or NaN to fill the picture, and whether a colour bar will follow. */
    Figure(Size size, double aspect, boolean bar) {
        em = Math.max(9, Math.min(size.width() / 56, size.height() / 26));
        line = Math.max(1, em / 12);
        area = new Rectangle(7 * em, 9 * em / 2, size.width() - (bar ? 16 : 10) * em, size.height() - 11 * em);
        if (aspect >= 1 / MOST_ASPECT && aspect <= MOST_ASPECT) {
            int width = (int) Math.min(area.width, Math.round(area.height * aspect));
            int height = (int) Math.min(area.height, Math.round(area.width / aspect));
            area.setBounds(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
        }
        try {
            image = new BufferedImage(size.width(), size.height(), BufferedImage.TYPE_INT_RGB);
            pen = image.createGraphics();
            font = new Font(Font.SANS_SERIF, Font.PLAIN, em);
            pen.setFont(font);
            width("0");
        } catch (RuntimeException | LinkageError | InternalError e) {
            throw new CommandFailure(
                    "This Java cannot draw text: it finds no fonts, or lacks their libraries. Install the packages"
                            + " fontconfig, fonts-dejavu-core and libharfbuzz0b (Debian), or plot on another host",
                    e);
        }
        pen.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        pen.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        fill(0, 0, size.width(), size.height(), Colours.PAPER);
        frame(area);
    }

    int ticksAcross() {
        return area.width / (5 * em);
    }

    int ticksUp() {
        return 2 * area.height / (5 * em);
    }

    /** Colours each pixel of the area, given its distances from the left and from the bottom. */
    void paint(IntBinaryOperator colours) {
        int[] row = new int[area.width];
        for (int y = 0; y < area.height; y++) {
            for (int x = 0; x < area.width; x++) {
                row[x] = colours.applyAsInt(x, y);
            }
            image.setRGB(area.x, area.y + area.height - 1 - y, area.width, 1, row, 0, area.width);
        }
    }

    /** A pen that stays in the area, with its origin at the bottom left and y upwards. The caller disposes of it. */
    Graphics2D areaPen() {
        Graphics2D inside = (Graphics2D) pen.create(area.x, area.y, area.width, area.height);
        inside.translate(0, area.height);
        inside.scale(1, -1);
        return inside;
    }

    void headings(String title, String subtitle) {
        centred(title, font.deriveFont(Font.BOLD, 1.2f * em), area.y - 2.7 * em, Colours.INK);
        centred(subtitle, font.deriveFont(0.85f * em), area.y - 1.3 * em, Colours.FAINT_INK);
    }

    void bottomAxis(String title, Ticks ticks) {
        int bottom = area.y + area.height;
        for (Ticks.Tick tick : ticks.ticks()) {
            int x = area.x + pixel(tick.fraction(), area.width);
            fill(x - line / 2, bottom, line, line + em / 3, Colours.INK);
            text(tick.label(), x, bottom + 1.2 * em, 0.5, Colours.INK);
        }
        centred(noted(title, ticks, image.getWidth()), font, bottom + 2.8 * em, Colours.INK);
    }

    void leftAxis(String title, Ticks ticks) {
        sideAxis(title, ticks, area.x, -1);
    }

    /** A bar of the colours from 0 to 1. An end is pointed if values lie beyond it. */
    void colourBar(String title, Ticks ticks, DoubleToIntFunction colours, boolean below, boolean above) {
        Rectangle bar = new Rectangle(area.x + area.width + em, area.y, em, area.height);
        for (int y = 0; y < bar.height; y++) {
            fill(bar.x, bar.y + y, bar.width, 1, colours.applyAsInt(1 - (y + 0.5) / bar.height));
        }
        frame(bar);
        for (int step = 0; step < em / 2 + 1; step++) {
            if (above) {
                fill(bar.x + step, bar.y - line - 1 - step, em - 2 * step, 1, colours.applyAsInt(1));
            }
            if (below) {
                fill(bar.x + step, bar.y + bar.height + line + step, em - 2 * step, 1, colours.applyAsInt(0));
            }
        }
        sideAxis(title, ticks, bar.x + bar.width, 1);
    }

    /** Keys in a row, in smaller type if they need it, and a remark under them. */
    void footer(List<Key> keys, String remark) {
        double y = area.y + area.height + 4.4 * em;
        pen.setFont(font);
        double wanted =
                keys.stream().mapToDouble(key -> width(key.label()) + 2.6 * em).sum() - 1.2 * em;
        double shrink = Math.min(0.85, (image.getWidth() - 2.0 * em) / Math.max(1, wanted));
        double unit = shrink * em;
        pen.setFont(font.deriveFont((float) unit));
        double x = start(wanted * shrink);
        for (Key key : keys) {
            fill((int) x, (int) (y - unit / 2), (int) unit, (int) unit, key.colour());
            text(key.label(), x + 1.4 * unit, y, 0, Colours.INK);
            x += width(key.label()) + 2.6 * unit;
        }
        centred(remark, font.deriveFont(0.75f * em), keys.isEmpty() ? y : y + 1.3 * em, Colours.FAINT_INK);
    }

    /** Writes in the middle of a part of the area, counted from the bottom left, if there is room in legible type. */
    void label(String text, Rectangle part) {
        pen.setFont(font);
        double size = Math.min(em, Math.min(0.42 * part.height, 0.92 * part.width * em / width(text)));
        if (size >= 7) {
            pen.setFont(font.deriveFont((float) size));
            text(text, area.x + part.getCenterX(), area.y + area.height - part.getCenterY(), 0.5, Colours.INK);
        }
        pen.setFont(font);
    }

    static int pixel(double fraction, int pixels) {
        return Math.max(0, Math.min(pixels - 1, (int) (fraction * pixels)));
    }

    /** Ticks, labels and title lie to the left of {@code edge} for a {@code side} of -1, and to the right for 1. */
    private void sideAxis(String title, Ticks ticks, int edge, int side) {
        int widest = 0;
        for (Ticks.Tick tick : ticks.ticks()) {
            int y = area.y + area.height - 1 - pixel(tick.fraction(), area.height);
            int length = line + (tick.label().isEmpty() ? em / 6 : em / 3);
            fill(side < 0 ? edge - length : edge, y - line / 2, length, line, Colours.INK);
            text(tick.label(), edge + side * 0.6 * em, y, side < 0 ? 1 : 0, Colours.INK);
            widest = Math.max(widest, width(tick.label()));
        }
        var upright = pen.getTransform();
        pen.translate(edge + side * (widest + 1.6 * em), area.getCenterY());
        pen.rotate(-Math.PI / 2);
        text(noted(title, ticks, area.height + 4 * em), 0, 0, 0.5, Colours.INK);
        pen.setTransform(upright);
    }

    /** Only the title is ever shortened: without the note, the labels would be wrong. */
    private String noted(String title, Ticks ticks, int room) {
        String note = ticks.note().isEmpty() ? "" : "   [" + ticks.note() + "]";
        return shortened(title, room - 2 * em - width(note)) + note;
    }

    private void centred(String text, Font style, double y, int colour) {
        int room = image.getWidth() - 2 * em;
        pen.setFont(style);
        double shrink =
                Math.max(0.7, Math.min(1, 0.98 * room / Math.max(1, width(shortened(text, Integer.MAX_VALUE)))));
        pen.setFont(style.deriveFont((float) (style.getSize2D() * shrink)));
        String shown = shortened(text, room);
        text(shown, start(width(shown)), y, 0, colour);
        pen.setFont(font);
    }

    /** Centres on the area as far as the picture's edges allow. */
    private double start(double width) {
        return Math.max(em, Math.min(area.getCenterX() - width / 2, image.getWidth() - em - width));
    }

    private String shortened(String text, int room) {
        int[] points = Text.safe(text).codePoints().limit(MOST_CHARS).toArray();
        String shown = new String(points, 0, points.length);
        for (int kept = points.length - 1; kept >= 0 && width(shown) > room; kept--) {
            shown = new String(points, 0, kept) + "…";
        }
        return shown;
    }

    /** The text's middle lies at {@code y}, and the fraction {@code anchor} of its width before {@code x}. */
    private void text(String text, double x, double y, double anchor, int colour) {
        pen.setColor(new Color(colour));
        pen.drawString(text, (float) (x - anchor * width(text)), (float)
                (y + 0.36 * pen.getFont().getSize2D()));
    }

    private int width(String text) {
        return pen.getFontMetrics().stringWidth(text);
    }

    /** The frame lies outside, so that it hides no cell. */
    private void frame(Rectangle box) {
        fill(box.x - line, box.y - line, box.width + 2 * line, line, Colours.INK);
        fill(box.x - line, box.y + box.height, box.width + 2 * line, line, Colours.INK);
        fill(box.x - line, box.y, line, box.height, Colours.INK);
        fill(box.x + box.width, box.y, line, box.height, Colours.INK);
    }

    private void fill(int x, int y, int width, int height, int colour) {
        pen.setColor(new Color(colour));
        pen.fillRect(x, y, width, height);
    }
}
