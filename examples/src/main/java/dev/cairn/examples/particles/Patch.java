package dev.cairn.examples.particles;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.Route;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.Communicator;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A few cells of a periodic line, and the electrons in them. The field follows Ampère's law, so it changes only by the
 * current in its own cell. Cell width and time step are 1.
 */
@Checkpointed("patch")
final class Patch {
    /** Far more cells than an electron crosses in a step. */
    static final int WIDTH = 8;

    private static final int PER_CELL = 32;
    private static final double PLASMA_FREQUENCY = 0.15;
    private static final double CHARGE = PLASMA_FREQUENCY * PLASMA_FREQUENCY / PER_CELL;
    private static final double BEAM_SPEED = 0.3;
    private static final double SCATTER = 0.002;

    /** An electron's path in one step, and its velocity. */
    record Flight(double from, double to, double velocity) {}

    /** A plain class: each of its fields becomes a dataset. */
    private static final class Electron {
        double position;
        double velocity;

        Electron(double position, double velocity) {
            this.position = position;
            this.velocity = velocity;
        }
    }

    @Decomposition
    private final Block cells;

    @FieldArray
    @Finite
    private double[] field = new double[WIDTH];

    @Table
    @Finite
    private final List<Electron> electrons = new ArrayList<>();

    /** With a generator for each patch, the result does not depend on which rank holds it. */
    @PerPiece
    private long seed;

    /** A restart calls this too, and then sets the other members. */
    private Patch(Block cells) {
        this.cells = cells;
    }

    /** Two cold beams that run through each other, and soon bunch. */
    static Patch initial(int number, int patches) {
        Patch patch = empty(number, patches);
        patch.seed = number;
        SplittableRandom random = patch.nextRandom();
        for (int i = 0; i < WIDTH * PER_CELL; i++) {
            patch.add(patch.start() + WIDTH * random.nextDouble(), i % 2 == 0 ? BEAM_SPEED : -BEAM_SPEED);
        }
        return patch;
    }

    /** Takes over a patch that another rank has sent. */
    static Patch receive(Communicator world, int from, int tag, int patches) {
        long[] header = world.receiveLongs(from, tag);
        Patch patch = empty((int) header[0], patches);
        patch.seed = header[1];
        patch.field = world.receiveDoubles(from, tag);
        double[] positions = world.receiveDoubles(from, tag);
        double[] velocities = world.receiveDoubles(from, tag);
        IntStream.range(0, positions.length).forEach(i -> patch.add(positions[i], velocities[i]));
        return patch;
    }

    void send(Communicator world, int to, int tag) {
        world.send(to, tag, new long[] {number(), seed});
        world.send(to, tag, field);
        world.send(
                to,
                tag,
                electrons.stream().mapToDouble(electron -> electron.position).toArray());
        world.send(
                to,
                tag,
                electrons.stream().mapToDouble(electron -> electron.velocity).toArray());
    }

    int number() {
        return (int) (cells.offset()[0] / WIDTH);
    }

    int count() {
        return electrons.size();
    }

    /** After a restart on other ranks, Cairn gives each electron to the patch that has this cell. */
    @Route
    long[] cellOf(Electron electron) {
        return new long[] {Math.min((long) electron.position, cells.shape()[0] - 1)};
    }

    /** Accelerates and moves the electrons, and returns those that have left. */
    List<Flight> push() {
        SplittableRandom random = nextRandom();
        double start = start();
        for (Electron electron : electrons) {
            int cell = Math.min((int) (electron.position - start), WIDTH - 1);
            electron.velocity += SCATTER * (random.nextDouble() - 0.5) - field[cell];
        }
        List<Flight> leaving = new ArrayList<>();
        for (Electron electron : electrons) {
            double from = electron.position;
            electron.position += electron.velocity;
            deposit(from - start, electron.position - start);
            if (hasLeft(electron)) {
                leaving.add(new Flight(from, electron.position, electron.velocity));
            }
        }
        electrons.removeIf(this::hasLeft);
        return leaving;
    }

    /** Takes in an electron that has left a neighbour. */
    void accept(Flight flight) {
        double length = (double) cells.shape()[0];
        double wrap = flight.to() < 0 ? length : flight.to() >= length ? -length : 0;
        deposit(flight.from() + wrap - start(), flight.to() + wrap - start());
        add(flight.to() + wrap, flight.velocity());
    }

    private static Patch empty(int number, int patches) {
        return new Patch(Block.split(new long[] {(long) WIDTH * patches}, patches, number));
    }

    private double start() {
        return (double) cells.offset()[0];
    }

    /** Adds the current of that part of a path which lies in this patch. */
    private void deposit(double from, double to) {
        int last = Math.min((int) Math.max(from, to), WIDTH - 1);
        for (int cell = Math.max((int) Math.min(from, to), 0); cell <= last; cell++) {
            field[cell] += CHARGE * (withinCell(to - cell) - withinCell(from - cell));
        }
    }

    private static double withinCell(double x) {
        return Math.max(0, Math.min(x, 1));
    }

    private boolean hasLeft(Electron electron) {
        return electron.position < start() || electron.position >= start() + WIDTH;
    }

    private void add(double position, double velocity) {
        electrons.add(new Electron(position, velocity));
    }

    private SplittableRandom nextRandom() {
        SplittableRandom random = new SplittableRandom(seed);
        seed = random.nextLong();
        return random;
    }
}
