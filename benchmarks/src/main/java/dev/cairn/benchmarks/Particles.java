package dev.cairn.benchmarks;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.api.Rows;

/** A run of rows. Cairn sees only their count; their place gives the values. */
@Checkpointed("particles")
final class Particles extends State {
    @Decomposition
    Rows rows;

    Particles(Rows rows) {
        super(rows.count());
        this.rows = rows;
    }

    @Override
    void forEachCell(CellVisitor visitor) {
        for (int row = 0; row < rows.count(); row++) {
            visitor.visit(row, rows.offset() + row);
        }
    }
}
