package dev.cairn.session.internal.load;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.plan.Coverage;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.store.CellSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Fills targets from chunks that this rank reads itself, and waits for no other. It suits long runs, which share few chunks. */
final class DirectReader {
    private DirectReader() {}

    /** For dense arrays, and targets on the heap. */
    static void read(
            CellSource source, List<Target> targets, CheckedChunks checked, LoadedState counts, CallContext context) {
        context.meter().enter(Phase.PLAN);
        Fragments fragments = Target.split(targets, source);
        List<CellSource.Read> reads = new ArrayList<>();
        for (int row = 0; row < fragments.size(); row = fragments.endOfChunk(row)) {
            int array = fragments.array(row);
            long chunk = fragments.chunk(row);
            reads.add(new CellSource.Read(array, chunk, Objects.requireNonNull(source.locate(array, chunk)), row));
            checked.add(source.grid(array), array, chunk);
            counts.addCells(array, Coverage.count(fragments, row, source.grid(array)), 0);
        }
        context.pool()
                .scoped(() -> ReadAhead.read(source, reads, List.of(), context, chunks -> {
                    for (CellSource.Decoded chunk : chunks) {
                        ChunkGrid grid = source.grid(chunk.read().array());
                        for (int row = chunk.read().ticket(), end = fragments.endOfChunk(row); row < end; row++) {
                            Selection selection = fragments.selection(row, grid);
                            Strided inChunk = selection.inChunk(
                                    grid, chunk.offset() / grid.type().bytes());
                            Target target = targets.get(fragments.piece(row));
                            Strided inMemory =
                                    fragments.inMemory(row, target.placement().strides());
                            CellCopy.unpack(
                                    chunk.slab(), inChunk, grid.type(), target.cells(), inMemory, selection.size());
                        }
                    }
                    return ReadAhead.Rest.NONE;
                }));
    }
}
