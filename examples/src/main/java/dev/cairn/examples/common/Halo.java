package dev.cairn.examples.common;

import dev.cairn.api.Block;
import dev.cairn.api.Communicator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Copies cells from the arrays that own them to the arrays that hold them as ghosts. */
public final class Halo {
    private static final int TAG = 0;

    /** A block with its halo, and the rank that holds it. */
    public record Tile(int rank, Block block) {}

    /** One message: the other rank, one of this rank's arrays, and the places in that array. */
    public record Route(int rank, int array, int[] cells) {}

    private final Communicator world;
    private final List<Route> sends;
    private final List<Route> receives;

    /** Two ranks must list the messages between them in the same order. Local. */
    public Halo(Communicator world, List<Route> sends, List<Route> receives) {
        this.world = world;
        this.sends = List.copyOf(sends);
        this.receives = List.copyOf(receives);
    }

    /** The exchange between tiles of one grid, which all ranks list alike. Ghosts in no tile are left alone. Local. */
    public static Halo between(List<Tile> tiles, Communicator world) {
        List<Tile> mine =
                tiles.stream().filter(tile -> tile.rank() == world.rank()).toList();
        List<Route> sends = new ArrayList<>();
        List<Route> receives = new ArrayList<>();
        for (Tile from : tiles) {
            for (Tile to : from.rank() == world.rank() ? tiles : mine) {
                Block shared = ghostsOwnedBy(from.block(), to.block());
                if (from.equals(to) || to.block().isEmpty() || shared.isEmpty()) {
                    continue;
                }
                if (from.rank() == world.rank()) {
                    sends.add(new Route(to.rank(), mine.indexOf(from), cells(shared, from.block())));
                }
                if (to.rank() == world.rank()) {
                    receives.add(new Route(from.rank(), mine.indexOf(to), cells(shared, to.block())));
                }
            }
        }
        return new Halo(world, sends, receives);
    }

    /** Fills the ghosts of this rank's arrays, given in the order of its tiles. Neighbours call it together. */
    public void exchange(double[]... arrays) {
        for (Route route : sends) {
            double[] values = new double[route.cells().length];
            Arrays.setAll(values, i -> arrays[route.array()][route.cells()[i]]);
            world.send(route.rank(), TAG, values);
        }
        for (Route route : receives) {
            double[] values = world.receiveDoubles(route.rank(), TAG);
            for (int i = 0; i < values.length; i++) {
                arrays[route.array()][route.cells()[i]] = values[i];
            }
        }
    }

    private static Block ghostsOwnedBy(Block owner, Block holder) {
        long[] offset = owner.offset();
        long[] size = owner.size();
        for (int axis = 0; axis < size.length; axis++) {
            long first = holder.offset()[axis] - holder.lowGhosts()[axis];
            long end = Math.min(offset[axis] + size[axis], first + holder.arrayShape()[axis]);
            offset[axis] = Math.max(offset[axis], Math.min(first, end));
            size[axis] = Math.max(0, end - offset[axis]);
        }
        return Block.of(owner.shape(), offset, size);
    }

    /** Where the cells of a box lie in the array of a block. */
    private static int[] cells(Block box, Block block) {
        IntStream cells = IntStream.of(0);
        for (int axis = 0; axis < box.size().length; axis++) {
            int first = (int) (box.offset()[axis] - block.offset()[axis]) + block.lowGhosts()[axis];
            int count = (int) box.size()[axis];
            int length = (int) block.arrayShape()[axis];
            cells = cells.flatMap(row -> IntStream.range(row * length + first, row * length + first + count));
        }
        return cells.toArray();
    }
}
