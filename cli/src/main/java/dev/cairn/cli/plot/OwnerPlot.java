package dev.cairn.cli.plot;

import java.awt.Rectangle;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Colours a slice by the rank that owned each cell, with borders and numbers where there is room for them. */
final class OwnerPlot {
    private static final int NOBODY = -1;

    private final Sheet sheet;
    private final Figure figure;
    private final int[] owners;

    /** The largest patch of each rank, which carries its number. */
    private final NavigableMap<Integer, Patch> largest = new TreeMap<>();

    private long ownedCells;

    OwnerPlot(Sheet sheet) {
        this.sheet = sheet;
        figure = sheet.figure();
        owners = new int[sheet.columns().count() * sheet.rows().count()];
        Arrays.fill(owners, NOBODY);
    }

    /** A bin goes to the owner of its middle cell. If that has none, any owner will do, so that no patch vanishes. */
    void add(Patch patch, int rank) {
        ownedCells += patch.cells();
        largest.merge(rank, patch, (one, other) -> one.cells() >= other.cells() ? one : other);
        Bins columns = sheet.columns();
        Bins rows = sheet.rows();
        int firstColumn = columns.of(patch.left());
        int lastColumn = columns.of(patch.right() - 1);
        for (int row = rows.of(patch.bottom()), lastRow = rows.of(patch.top() - 1); row <= lastRow; row++) {
            long y = rows.middleCell(row);
            for (int column = firstColumn; column <= lastColumn; column++) {
                long x = columns.middleCell(column);
                int bin = row * columns.count() + column;
                if (owners[bin] == NOBODY
                        || (x >= patch.left() && x < patch.right() && y >= patch.bottom() && y < patch.top())) {
                    owners[bin] = rank;
                }
            }
        }
    }

    void draw(long cells, int rankCount) {
        int first = largest.isEmpty() ? 0 : largest.firstKey();
        int[] colours = new int[largest.isEmpty() ? 1 : largest.lastKey() - first + 1];
        Arrays.setAll(colours, rank -> Colours.ofRank(rank / Math.max(1, colours.length - 1.0)));
        boolean borders = bordersLeaveRoom();
        figure.paint((x, y) -> {
            int owner = ownerAt(x, y);
            return owner == NOBODY
                    ? Mark.UNWRITTEN.colour
                    : borders && isBorder(x, y) ? Colours.PAPER : colours[owner - first];
        });
        largest.forEach((rank, patch) -> figure.label(rank.toString(), pixels(patch)));
        if (!largest.isEmpty()) {
            Ticks ticks = Ticks.ofIndices(first, colours.length, figure.area.height / (2 * figure.em));
            figure.colourBar("rank", ticks, fraction -> colours[Figure.pixel(fraction, colours.length)], false, false);
        }
        figure.footer(
                ownedCells < cells ? List.of(new Figure.Key(Mark.UNWRITTEN.colour, Mark.UNWRITTEN.label)) : List.of(),
                "ranks with cells here: " + largest.size() + " of " + rankCount
                        + (sheet.reduces() ? "  ·  each pixel shows the owner of its middle cell" : ""));
    }

    private int ownerAt(int x, int y) {
        return x < 0 || y < 0 || x >= figure.area.width || y >= figure.area.height ? NOBODY : owners[sheet.binAt(x, y)];
    }

    /** A border takes the last pixel of an owner's, but never the only one. */
    private boolean isBorder(int x, int y) {
        int owner = ownerAt(x, y);
        int right = ownerAt(x + 1, y);
        int above = ownerAt(x, y + 1);
        return (right != owner && right != NOBODY && ownerAt(x - 1, y) == owner)
                || (above != owner && above != NOBODY && ownerAt(x, y - 1) == owner);
    }

    private boolean bordersLeaveRoom() {
        int changes = 0;
        for (int y = 1; y < figure.area.height; y++) {
            for (int x = 1; x < figure.area.width; x++) {
                changes += ownerAt(x, y) != ownerAt(x - 1, y) || ownerAt(x, y) != ownerAt(x, y - 1) ? 1 : 0;
            }
        }
        return changes < figure.area.width * figure.area.height / 4;
    }

    private Rectangle pixels(Patch patch) {
        int[] across = pixels(sheet.columns(), patch.left(), patch.right());
        int[] up = pixels(sheet.rows(), patch.bottom(), patch.top());
        return new Rectangle(across[0], up[0], across[1], up[1]);
    }

    /** The first of the pixels that show these cells, and their number. */
    private static int[] pixels(Bins bins, long from, long to) {
        int first = bins.of(from);
        int last = bins.of(to - 1);
        var shown = IntStream.range(0, bins.atPixel().length)
                .filter(pixel -> bins.atPixel()[pixel] >= first && bins.atPixel()[pixel] <= last)
                .summaryStatistics();
        return new int[] {shown.getMin(), (int) shown.getCount()};
    }
}
