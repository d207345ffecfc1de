package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Rows;
import java.util.Arrays;
import java.util.Map;

/** A small piece with every kind of region and member. A checkpoint of two of them is mostly metadata. */
@Checkpointed("specimen")
final class Specimen {
    static final int PIECES = 2;

    record Solver(String name, double tolerance) {}

    @Checkpointed("table")
    static final class Table {
        @FieldArray
        int[] entries = new int[0];
    }

    @Decomposition
    final Block cells;

    @Decomposition
    final IndexMap nodes;

    @Decomposition
    final IndexMap probes;

    @Decomposition
    Rows particles = Rows.of(0);

    @FieldArray(on = "cells", units = "K")
    double[] heat = new double[12];

    @FieldArray(on = "nodes", components = 2)
    float[] flux = new float[6];

    @FieldArray(on = "probes", sparse = true)
    short[] readings = new short[1];

    @FieldArray(on = "particles")
    byte[] charges = new byte[0];

    @Attribute
    Solver solver = new Solver("", 0);

    @PerPiece
    long seed;

    private final int piece;

    Specimen(int piece) {
        this.piece = piece;
        cells = Block.split(new long[] {6, 4}, PIECES, piece);
        nodes = IndexMap.of(6, new long[] {4 + piece, piece, 2 + piece});
        probes = IndexMap.of(9, new long[] {1 + 5L * piece});
    }

    Specimen filled() {
        Arrays.setAll(heat, cell -> 100.5 * (piece + 1) + cell);
        flux = new float[] {1, 2, 3, 4, 5, 6 + piece};
        readings[0] = (short) (7 + piece);
        particles = Rows.of(3, 3L * piece, 3L * PIECES);
        charges = new byte[] {1, -1, (byte) (2 + piece)};
        solver = new Solver("multigrid", 1e-9);
        seed = 41 + piece;
        return this;
    }

    /** Reads what a reader can see, and takes the rest as given. */
    Specimen readFrom(CheckpointReader reader) {
        Specimen expected = new Specimen(piece).filled();
        particles = expected.particles;
        seed = expected.seed;
        charges = new byte[particles.count()];
        reader.read("specimen/heat", cells, heat);
        reader.read("specimen/flux", nodes, flux);
        reader.read("specimen/readings", probes, readings);
        reader.read("specimen/charges", particles, charges);
        Map<?, ?> stored = (Map<?, ?>) reader.attributes("specimen").get("solver");
        solver = new Solver((String) stored.get("name"), (Double) stored.get("tolerance"));
        return this;
    }

    void assertRight() {
        assertThat(members()).isEqualTo(new Specimen(piece).filled().members());
    }

    private String members() {
        return Arrays.deepToString(new Object[] {heat, flux, readings, charges, particles, solver, seed});
    }
}
