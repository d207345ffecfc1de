package dev.cairn.cli.series;

import dev.cairn.cli.support.Positions;
import dev.cairn.cli.support.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The points that fields share. */
sealed interface Mesh {
    String group();

    /** The shape of a field on its points. */
    List<Long> points();

    /** Always three axes, slowest first. */
    record Grid(String group, List<Axis> axes) implements Mesh {
        @Override
        public List<Long> points() {
            return axes.stream().map(Axis::length).toList();
        }
    }

    /** An axis, with the array of its coordinates, or else its first coordinate and the step to the next. */
    record Axis(long length, @Nullable Quantity coordinates, double origin, double spacing) {
        static final Axis FLAT = new Axis(1, null, 0, 1);
    }

    /** Particles, or the nodes of an unstructured mesh. */
    record Cloud(Positions positions, @Nullable Cells cells) implements Mesh {
        @Override
        public String group() {
            return positions.group().isEmpty() ? "/" : positions.group();
        }

        @Override
        public List<Long> points() {
            return List.of(positions.count());
        }
    }

    /** An array that has the numbers of each cell's nodes, from 0. The kind is XDMF's name. */
    record Cells(String kind, String array, Class<?> type, long count, long nodes) {}
}
