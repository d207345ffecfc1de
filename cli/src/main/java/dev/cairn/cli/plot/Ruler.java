package dev.cairn.cli.plot;

import dev.cairn.api.CheckpointReader;

/** One side of a picture: measured in the axis's coordinates where it has usable ones, and else in cells. */
sealed interface Ruler {
    static Ruler of(CheckpointReader reader, Slice slice, int axis) {
        if (axis == Slice.NONE) {
            return new Indices("", 0, 1);
        }
        String name = slice.name(axis);
        return Coordinates.of(reader, slice, axis)
                .<Ruler>flatMap(values -> values.extent().map(extent -> new Measured(name, values, extent)))
                .orElseGet(() -> new Indices(name, slice.first(axis), slice.count(axis)));
    }

    String name();

    String units();

    double length();

    Bins bins(int pixels);

    Ticks ticks(int most);

    default String title() {
        return Values.withUnits(name(), units());
    }

    record Indices(String name, long first, long count) implements Ruler {
        @Override
        public String units() {
            return "index";
        }

        @Override
        public double length() {
            return (double) count;
        }

        @Override
        public Bins bins(int pixels) {
            return Bins.even(count, pixels);
        }

        @Override
        public Ticks ticks(int most) {
            return Ticks.ofIndices(first, count, most);
        }
    }

    record Measured(String name, Coordinates coordinates, Scale extent) implements Ruler {
        @Override
        public String units() {
            return coordinates.units();
        }

        @Override
        public double length() {
            return extent.high() - extent.low();
        }

        @Override
        public Bins bins(int pixels) {
            return coordinates.bins(extent, pixels);
        }

        @Override
        public Ticks ticks(int most) {
            return Ticks.of(extent, most);
        }
    }
}
