package dev.cairn.cli.plot;

import dev.cairn.api.CheckpointReader;
import java.util.ArrayList;
import java.util.List;

/** A figure with the axes of a slice, and the bins into which its pixels divide the cells. */
record Sheet(Figure figure, Bins columns, Bins rows) {
    /** Cells have their true shape where both axes have the same units. A line gets no upright axis yet. */
    static Sheet of(CheckpointReader reader, Slice slice, Size size, boolean bar) {
        Ruler across = Ruler.of(reader, slice, slice.across());
        Ruler up = Ruler.of(reader, slice, slice.up());
        boolean comparable = !slice.isLine() && across.units().equals(up.units());
        Figure figure = new Figure(size, comparable ? across.length() / up.length() : Double.NaN, bar);
        figure.bottomAxis(across.title(), across.ticks(figure.ticksAcross()));
        if (!slice.isLine()) {
            figure.leftAxis(up.title(), up.ticks(figure.ticksUp()));
        }
        return new Sheet(figure, across.bins(figure.area.width), up.bins(figure.area.height));
    }

    /** The bin that a pixel of the area shows. Bins are numbered row by row. */
    int binAt(int x, int y) {
        return rows.atPixel()[y] * columns.count() + columns.atPixel()[x];
    }

    boolean reduces() {
        return columns.reduces() || rows.reduces();
    }

    /** Where the slice lies along each axis that the picture does not show, such as "z = 0.5 m (index 32)". */
    static List<String> position(CheckpointReader reader, Slice slice) {
        List<String> parts = new ArrayList<>();
        for (int axis = 0; axis < slice.shape().length; axis++) {
            if (axis != slice.across() && axis != slice.up()) {
                String index = "index " + slice.first(axis);
                String place = Coordinates.of(reader, slice, axis)
                        .filter(values -> Double.isFinite(values.at(0)))
                        .map(values -> " = " + (Ticks.text(values.at(0), 7) + " " + values.units()).strip() + " ("
                                + index + ")")
                        .orElse(axis == slice.component() ? " " + slice.first(axis) : " at " + index);
                parts.add(slice.name(axis) + place);
            }
        }
        return parts;
    }
}
