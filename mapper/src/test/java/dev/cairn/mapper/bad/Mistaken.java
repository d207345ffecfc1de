package dev.cairn.mapper.bad;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.api.Block;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class Mistaken {
    record Holder(Thread thread, @Finite double x) {}

    @Checkpointed("types")
    static class Types<T> {
        @Id
        double id;

        @Id
        int second;

        @Decomposition
        Region region;

        @FieldArray
        Double[] boxes;

        @FieldArray
        double scalar;

        @Attribute
        Set<Object> set;

        @Attribute
        Map<Thread, String> keys;

        @Attribute
        T variable;

        @PerPiece
        Holder holder;
    }

    static final class Heir extends Types<String> {}

    @Checkpointed("arrays")
    static final class Layout {
        @Decomposition
        Block cells;

        @Decomposition
        Rows ions;

        @FieldArray
        double[] ambiguous;

        @FieldArray(on = "faces")
        double[] lost;

        @FieldArray(on = "ions")
        double[][] deep;

        @FieldArray(on = "cells", componentsFirst = true)
        double[] first;

        @FieldArray(on = "cells")
        @Finite
        int[] whole;
    }

    @Checkpointed("arrays")
    static final class Members {
        @Attribute
        static int shared;

        @Attribute(name = "a/b")
        int slash;

        @Attribute
        int twice;

        @PerPiece(formerly = "twice")
        int again;

        @Attribute
        @PerPiece
        int both;

        @Finite
        double unstored;

        @Attribute
        @Finite
        List<String> words;

        @Attribute
        final double constant = 0.1;

        @PerPiece
        final String text = "x";

        @FieldArray(sparse = true)
        int[] sparse;

        @Attribute
        @Size(max = 1)
        int sized;

        @PreCommit
        void takes(int argument) {}

        @PostLoad
        static void global() {}
    }

    @Checkpointed("..")
    static final class Climber {}

    @Checkpointed("shape")
    interface Shape {}

    static final class Forgotten {
        @Attribute
        private int step;
    }

    static final class OnlyCallback {
        @PostLoad
        private void loaded() {}
    }
}
