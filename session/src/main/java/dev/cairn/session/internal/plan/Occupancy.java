package dev.cairn.session.internal.plan;

import dev.cairn.api.IndexMap;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.geometry.Placement;
import java.util.Arrays;

/**
 * Estimates how many cubes of each size hold cells of a sparse array, in a few hundred bytes that merge across ranks. The cubes
 * of scale {@code s} have edges of 2^s cells, and each scale has a HyperLogLog sketch.
 */
final class Occupancy {
    private static final int REGISTER_BITS = 5;
    private static final int REGISTERS = 1 << REGISTER_BITS;
    private static final double BIAS = 0.697;

    /** A piece that meets more cubes shares few of them, and they are simply counted. */
    private static final long MAX_SKETCHED_CUBES = 64;

    private final int firstAxis;
    private final int axes;
    private final int scales;
    private final byte[] registers;
    private final long[] counted;

    Occupancy(ArrayDescription array) {
        firstAxis = array.traits().firstCellAxis();
        axes = array.shape().length - array.traits().extraAxes();
        scales = Integer.numberOfTrailingZeros(ChunkShapes.MAX_BYTES) / axes + 1;
        registers = new byte[scales * REGISTERS];
        counted = new long[scales];
    }

    void add(Placement piece) {
        IndexMap map = piece.map();
        if (map == null) {
            for (int scale = 0; scale < scales; scale++) {
                addBox(piece, scale);
            }
            return;
        }
        for (int row = 0; row < map.count(); row++) {
            Heartbeat.count(row);
            long differing = row == 0 ? -1 : map.index(row) ^ map.index(row - 1);
            for (int scale = 0; scale < scales && differing >>> scale != 0; scale++) {
                sketch(scale, mix(map.index(row) >> scale));
            }
        }
    }

    private void addBox(Placement box, int scale) {
        long cubes = 1;
        for (int axis = firstAxis; axis < firstAxis + axes; axis++) {
            cubes *= cubesAlong(box, axis, scale);
        }
        if (cubes > MAX_SKETCHED_CUBES) {
            counted[scale] += cubes;
            return;
        }
        for (long cube = 0; cube < cubes; cube++) {
            long hash = 0;
            long rest = cube;
            for (int axis = firstAxis; axis < firstAxis + axes; rest /= cubesAlong(box, axis++, scale)) {
                hash = mix(hash + (box.offset()[axis] >> scale) + rest % cubesAlong(box, axis, scale));
            }
            sketch(scale, hash);
        }
    }

    private static long cubesAlong(Placement box, int axis, int scale) {
        return ((box.offset()[axis] + box.size()[axis] - 1) >> scale) - (box.offset()[axis] >> scale) + 1;
    }

    /** One step of SplitMix64. */
    private static long mix(long value) {
        long bits = value + 0x9e3779b97f4a7c15L;
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }

    private void sketch(int scale, long hash) {
        int register = scale * REGISTERS + (int) (hash & (REGISTERS - 1));
        registers[register] = (byte) Math.max(registers[register], Long.numberOfLeadingZeros(hash) + 1);
    }

    void merge(Occupancy other) {
        for (int register = 0; register < registers.length; register++) {
            registers[register] = (byte) Math.max(registers[register], other.registers[register]);
        }
        Arrays.setAll(counted, scale -> counted[scale] + other.counted[scale]);
    }

    /** About the cells in the occupied cubes of the least scale that is as large as a chunk; infinite if none is. */
    double cellsAround(long[] chunk, long[] shape) {
        long longest = 1;
        for (int axis = firstAxis; axis < firstAxis + axes; axis++) {
            longest = Math.max(longest, chunk[axis]);
        }
        int scale = Long.SIZE - Long.numberOfLeadingZeros(longest - 1);
        if (scale >= scales) {
            return Double.POSITIVE_INFINITY;
        }
        double cells = cubes(scale);
        for (int axis = 0; axis < shape.length; axis++) {
            cells *= (double)
                    (axis >= firstAxis && axis < firstAxis + axes ? Math.min(shape[axis], 1L << scale) : shape[axis]);
        }
        return cells;
    }

    private double cubes(int scale) {
        double sum = 0;
        int empty = 0;
        for (int register = scale * REGISTERS; register < (scale + 1) * REGISTERS; register++) {
            sum += Math.scalb(1.0, -registers[register]);
            empty += registers[register] == 0 ? 1 : 0;
        }
        double estimate = BIAS * REGISTERS * REGISTERS / sum;
        boolean few = estimate <= 2.5 * REGISTERS && empty > 0;
        return (double) counted[scale] + (few ? REGISTERS * Math.log((double) REGISTERS / empty) : estimate);
    }

    void encode(Encoder out) {
        out.bytes(registers).numbers(counted);
    }

    /** Replaces all by what {@link #encode} wrote. */
    void decode(Decoder in) {
        in.view().get(registers);
        System.arraycopy(in.numbers(), 0, counted, 0, scales);
    }
}
