package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.geometry.Strided;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the shape of an array's chunks. Equal blocks on a grid get chunks that divide them, so that no cell travels.
 * Otherwise the shape is the one of least estimated cost, where a cost of 1 is the time to write the array.
 */
public final class ChunkShapes {
    public static final int MAX_BYTES = 4 << 20;
    static final int USUAL_MIN_BYTES = 32 << 10;

    /** A larger chunk does not stay in the cache between its copy, its checksum and its write. */
    private static final int CACHED_BYTES = 1 << 20;

    /** Below this the index and tables would be a large share of the file, unless there are few chunks. */
    private static final int GRID_MIN_BYTES = 2 << 10;

    private static final int FEW_CHUNKS = 16_384;
    private static final double MAX_PADDING = 0.05;
    private static final double PADDING_COST = 3;
    private static final double TRAVEL_COST = 0.5;

    /** In a sparse array, a chunk that a piece fills only in part is stored whole. */
    private static final double SPARSE_TRAVEL_COST = 4;

    /** Shorter chunks of a sparse array must cost so many times less, where each costs as much as so many bytes of cells. */
    private static final double SHORT_CHUNK_GAIN = 2;

    private static final double SHORT_CHUNK_COST_BYTES = 256;

    /** Chunks that are short on every axis also suit the decomposition of a restart, whatever it is. */
    private static final double RESTART_COST = 0.08;

    /**
     * An incremental commit writes all chunks that a front has touched. These are the costs of their thickness, as a share of the array:
     * along the slowest axis, where thin chunks cost least to pack, along the fastest, and along those between.
     */
    private static final double SLOW_FRONT_COST = 10;

    private static final double FAST_FRONT_COST = 0.5;
    private static final double FRONT_COST = 1.5;

    /** The fixed costs of a chunk and of a copied row, as the bytes that could be written in that time. */
    private static final double CHUNK_COST_BYTES = 8192;

    private static final double ROW_COST_BYTES = 48;
    /** The same for a jump within the memory of a piece, after which the processor has prefetched nothing. */
    private static final double JUMP_COST_BYTES = 256;

    private static final int SHORT_ROW_BYTES = 256;
    private static final int STEPS_PER_DOUBLING = 4;

    /** Among pieces that are much smaller than a chunk nearly all travels anyway, and large chunks are then cheaper. */
    private enum Aim {
        ALIGNED,
        LITTLE_TRAVEL,
        ANY_TRAVEL
    }

    /** The lengths for the first few axes. */
    private record Choice(long[] lengths, long bytes, double cost) {}

    private final long[] shape;
    private final ArrayTraits traits;
    private final Footprint footprint;
    private final long maxCells;
    private final boolean incremental;
    /** The axis that sets the length of copied rows. The short uncut axes after it stay whole. */
    private final int rowAxis;

    private final long cellBytes;

    private ChunkShapes(ArrayDescription array, Footprint footprint, boolean incremental) {
        this.incremental = incremental;
        this.shape = array.shape();
        this.traits = array.traits();
        this.footprint = footprint;
        int axis = shape.length - 1;
        long bytes = traits.type().bytes();
        if (traits.form().folded() > 0 || (traits.form().isColumn() && traits.components() > 0)) {
            bytes *= shape[axis--];
        }
        for (; axis > 0 && footprint.grain(axis) == 0 && shape[axis] <= SHORT_ROW_BYTES / bytes; axis--) {
            bytes *= shape[axis];
        }
        rowAxis = axis;
        cellBytes = bytes;
        maxCells = MAX_BYTES / bytes;
    }

    public static long[] choose(ArrayDescription array, Footprint footprint, boolean incremental) {
        ArrayTraits traits = array.traits();
        long cells = Strided.product(array.shape());
        if (cells == 0) {
            long[] ones = Arrays.stream(array.shape()).map(length -> 1).toArray();
            ones[ones.length - 1] = Math.max(1, traits.form().folded());
            return ones;
        }
        if (traits.form().isColumn() && array.shape().length == 1 + traits.extraAxes()) {
            return traits.withComponents(new long[] {rowsOfColumn(array.shape()[0], traits)});
        }
        if (footprint.pieces == 1
                && footprint.cells == cells
                && cells * array.traits().type().bytes() <= CACHED_BYTES) {
            return array.shape();
        }
        ChunkShapes shapes = new ChunkShapes(array, footprint, incremental);
        if (footprint.isGrid()) {
            Choice aligned = shapes.search(Aim.ALIGNED);
            long chunks = footprint.cells * array.traits().type().bytes() / aligned.bytes();
            if (aligned.bytes() >= GRID_MIN_BYTES || chunks <= FEW_CHUNKS) {
                return aligned.lengths();
            }
        }
        Choice little = shapes.search(Aim.LITTLE_TRAVEL);
        if (traits.sparse()) {
            return shapes.fittedToData(little.lengths());
        }
        Choice any = shapes.search(Aim.ANY_TRAVEL);
        return (shapes.wholeCost(little) <= shapes.wholeCost(any) ? little : any).lengths();
    }

    /** Where scattered cells would leave the usual chunks of a sparse array mostly empty, shorter ones. */
    private long[] fittedToData(long[] usual) {
        long[] best = usual;
        double least = storageCost(usual) / SHORT_CHUNK_GAIN;
        for (double factor = 0.25; factor <= maxCells; factor *= 2) {
            long[] shorter = usual.clone();
            for (int axis = 0; axis <= rowAxis; axis++) {
                long length = Math.max(1, Math.round(footprint.run(axis) * factor));
                shorter[axis] = footprint.grain(axis) == 0 ? usual[axis] : Math.min(usual[axis], length);
            }
            if (storageCost(shorter) < least) {
                least = storageCost(shorter);
                best = shorter;
            }
        }
        return best;
    }

    private double storageCost(long[] chunk) {
        return footprint.storedCells(chunk, shape)
                * (traits.type().bytes() + SHORT_CHUNK_COST_BYTES / (double) Strided.product(chunk));
    }

    /** The columns of a table are cut alike, so that a commit can pack them all while their objects are in the cache. */
    private static long rowsOfColumn(long rows, ArrayTraits traits) {
        long most = Math.min(
                CellForm.COLUMN_CHUNK_ROWS,
                Long.highestOneBit(Math.max(
                        1, CACHED_BYTES / (traits.perCell() * traits.type().bytes()))));
        long chunks = Strided.ceilDiv(rows, most);
        return chunks * MAX_PADDING < 1 ? Strided.ceilDiv(rows, chunks) : most;
    }

    /** Goes axis by axis, and keeps the cheapest choice for each size. A length of 1 is always allowed. */
    private Choice search(Aim aim) {
        Collection<Choice> choices = List.of(new Choice(shape, cellBytes, 0));
        for (int axis = 0; axis <= rowAxis; axis++) {
            @Nullable Choice[] bySize = new Choice[sizeOf(MAX_BYTES) + 1];
            for (long length : candidates(axis, aim == Aim.ALIGNED)) {
                double cost = axisCost(axis, length)
                        + (aim == Aim.ANY_TRAVEL ? cutCost(axis, length) : travelCost(axis, length));
                for (Choice choice : choices) {
                    long bytes = choice.bytes() * length;
                    if (bytes > MAX_BYTES) {
                        break;
                    }
                    int size = sizeOf(bytes);
                    Choice rival = bySize[size];
                    if (rival == null || choice.cost() + cost < rival.cost()) {
                        long[] lengths = choice.lengths().clone();
                        lengths[axis] = length;
                        bySize[size] = new Choice(lengths, bytes, choice.cost() + cost);
                    }
                }
            }
            choices = Stream.of(bySize).filter(Objects::nonNull).toList();
        }
        return Collections.min(choices, Comparator.comparingDouble(choice -> choice.cost() + sizeCost(choice.bytes())));
    }

    private static int sizeOf(long bytes) {
        return (int) (Math.log((double) bytes) / Math.log(2) * STEPS_PER_DOUBLING + 1e-9);
    }

    private Set<Long> candidates(int axis, boolean alignedOnly) {
        long whole = shape[axis];
        long grain = footprint.grain(axis);
        Set<Long> lengths = new TreeSet<>();
        long period = grain == 0 ? whole : grain;
        for (long divisor = 1; divisor <= Math.min(maxCells, period / divisor); divisor++) {
            if (period % divisor == 0) {
                lengths.add(divisor);
                lengths.add(period / divisor);
            }
        }
        if (!alignedOnly || grain == 0) {
            for (long length = Math.min(whole, maxCells); length > 1; length = Math.min(length - 1, length * 7 / 8)) {
                lengths.add(Strided.ceilDiv(whole, Strided.ceilDiv(whole, length)));
            }
        }
        lengths.removeIf(length -> length > maxCells || padding(axis, length) > MAX_PADDING / (rowAxis + 1));
        return lengths;
    }

    private double padding(int axis, long length) {
        return (double) Math.floorMod(-shape[axis], length) / shape[axis];
    }

    private double axisCost(int axis, long length) {
        double cost = PADDING_COST * padding(axis, length) + thicknessCost(axis) * length / shape[axis];
        if (axis == rowAxis) {
            cost += ROW_COST_BYTES
                    / cellBytes
                    * (1.0 / length + (isAligned(axis, length) ? 0 : 1 / footprint.extent(axis)));
        }
        return cost;
    }

    /** A small piece is copied in one sweep unless chunks cut it, and a cut costs a jump for each position along the earlier axes. */
    private double cutCost(int axis, long length) {
        if (footprint.cells / Math.max(1, footprint.pieces)
                > CACHED_BYTES / traits.type().bytes()) {
            return 0;
        }
        double bytes = (double) cellBytes;
        for (int later = axis + 1; later <= rowAxis; later++) {
            bytes *= footprint.extent(later);
        }
        double betweenPieces = 1 / (isAligned(axis, length) ? footprint.extent(axis) : (double) shape[axis]);
        return JUMP_COST_BYTES / bytes * Math.max(0, 1.0 / length - betweenPieces);
    }

    private double thicknessCost(int axis) {
        return !incremental
                ? RESTART_COST
                : axis <= traits.firstCellAxis() ? SLOW_FRONT_COST : axis == rowAxis ? FAST_FRONT_COST : FRONT_COST;
    }

    private boolean isAligned(int axis, long length) {
        return footprint.grain(axis) % length == 0;
    }

    /** Where a cut crosses a chunk, the smaller side travels: a quarter of the chunk on average. */
    private double straddling(int axis, long length) {
        return isAligned(axis, length) ? 0 : length / (4 * footprint.extent(axis));
    }

    /** The search needs a cost for each axis alone. The sum of these is right while little travels. */
    private double travelCost(int axis, long length) {
        return traits.sparse()
                ? SPARSE_TRAVEL_COST * straddling(axis, length)
                : TRAVEL_COST * Math.min(1, straddling(axis, length));
    }

    /** The cost of a dense array's chunks, in which no cell travels twice. It leaves out the cuts, which must not be a reason to travel. */
    private double wholeCost(Choice choice) {
        double cost = sizeCost(choice.bytes());
        double staying = 1;
        for (int axis = 0; axis <= rowAxis; axis++) {
            cost += axisCost(axis, choice.lengths()[axis]);
            staying *= Math.max(0, 1 - straddling(axis, choice.lengths()[axis]));
        }
        return cost + TRAVEL_COST * (1 - staying);
    }

    private static double sizeCost(long bytes) {
        return CHUNK_COST_BYTES / bytes
                + (bytes < USUAL_MIN_BYTES ? 1 : 0)
                + 0.1 * Math.max(0, (double) bytes / CACHED_BYTES - 1);
    }
}
