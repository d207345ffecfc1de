package dev.cairn.benchmarks;

import dev.cairn.annotations.FieldArray;

/** One piece of a workload: four fields of doubles whose values follow from their global place. */
abstract class State {
    static final int FIELDS = 4;

    interface CellVisitor {
        void visit(int local, long global);
    }

    @FieldArray
    double[] a;

    @FieldArray
    double[] b;

    @FieldArray
    double[] c;

    @FieldArray
    double[] d;

    private boolean smooth;

    State(int length) {
        a = new double[length];
        b = new double[length];
        c = new double[length];
        d = new double[length];
    }

    abstract void forEachCell(CellVisitor visitor);

    /** Tells the values of one zone from those of another. */
    int zone() {
        return 0;
    }

    void fill() {
        double[][] fields = fields();
        forEachCell((local, global) -> {
            for (int field = 0; field < FIELDS; field++) {
                fields[field][local] = expected(global, field);
            }
        });
    }

    void checkAndClear() {
        double[][] fields = fields();
        forEachCell((local, global) -> {
            for (int field = 0; field < FIELDS; field++) {
                if (fields[field][local] != expected(global, field)) {
                    throw new IllegalStateException(
                            "Cell " + global + " of zone " + zone() + " came back as " + fields[field][local]);
                }
                fields[field][local] = 0;
            }
        });
    }

    /** From now on, has the smooth field that the peers use for compression, since the usual values compress far too well. */
    void useSmoothValues() {
        smooth = true;
    }

    double[][] fields() {
        return new double[][] {a, b, c, d};
    }

    private static double bump(long position) {
        double x = (position % 256 + 0.5) / 257;
        return 4 * x * (1 - x);
    }

    private double expected(long global, int field) {
        if (smooth) {
            return 300 + (50.0 + field) * bump(global) * bump(global / 256 + 31) * bump(global / 65_536 + 77);
        }
        return global + 0.25 * field + zone() + 1;
    }
}
