package dev.cairn.session;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.Rows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A base for tests of slips: small classes with which to make them. */
abstract class WithSlips extends OnThreads {
    @Checkpointed("clock")
    static class Clock {
        @Attribute
        long step = 7;
    }

    @Checkpointed("clock")
    static class ClockWithTime extends Clock {
        @Attribute
        @Nullable
        Double time = 0.5;
    }

    @Checkpointed("level")
    static class Level {
        @Id
        final int number;

        @FieldArray
        double[] u = {1, 2, 3};

        Level(int number) {
            this.number = number;
        }
    }

    @Checkpointed("patch")
    static class Patch {
        @Decomposition
        final Block block;

        @FieldArray(sparse = true, units = "K")
        double[] u = new double[2];

        @FieldArray(sparse = true)
        double[] v = new double[2];

        Patch(Block block) {
            this.block = block;
        }

        static Patch at(int start) {
            return new Patch(span(10, start, start + 2));
        }
    }

    @Checkpointed("patch")
    static class PatchInCelsius {
        @Decomposition
        Block block = span(10, 0, 2);

        @FieldArray(sparse = true, units = "degC")
        double[] u = new double[2];

        @FieldArray(sparse = true)
        double[] v = new double[2];
    }

    @Checkpointed("walker")
    static class Walker {
        @Decomposition
        final Block block;

        @PerPiece
        long seed;

        Walker(int start) {
            block = span(10, start, start + 1);
        }
    }

    @Checkpointed("dust")
    static class Dust {
        @Decomposition
        Rows rows;

        @FieldArray
        final double[] x;

        Dust(int room) {
            rows = Rows.of(room);
            x = new double[room];
        }
    }

    @Checkpointed("table")
    static class Table {
        @Attribute
        final int[] bins;

        Table(int length) {
            bins = new int[length];
        }
    }

    @Checkpointed("layout")
    static class Boxed {
        @Decomposition
        Block block = span(4, 0, 4);
    }

    @Checkpointed("matrix")
    static class Matrix {
        @FieldArray
        double[][] a = {{1, 2}, {3, 4}};
    }

    record Options(int order, int limiter) {}

    record FewerOptions(int order) {}

    @Checkpointed("scheme")
    static class Scheme {
        @Attribute
        Options options = new Options(2, 1);
    }

    @Checkpointed("scheme")
    static class PlainScheme {
        @Attribute
        FewerOptions options = new FewerOptions(2);
    }

    @Checkpointed("forgetful")
    static class Forgetful {
        double[] u = {1};
    }

    @Checkpointed("solver")
    static class Solver {
        @Attribute
        long calls;

        Object clock = "none";
        final Map<String, List<Level>> levels = new HashMap<>();
        final List<Object> parts = new ArrayList<>();
        transient Level scratch = new Level(9);
    }

    List<String> slipWarnings() {
        return warnings.stream()
                .filter(warning -> warning.contains("allow(Slip."))
                .toList();
    }
}
