package dev.cairn.session.internal.load;

import dev.cairn.api.IndexMap;
import dev.cairn.api.Progress;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.geometry.Placer;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.mapper.internal.TableRead;
import dev.cairn.mapper.internal.table.TableReader;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.store.CellSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** Reads a window at a time, which takes a bounded amount of memory on every rank: the rows of tables, and routed arrays. */
final class WindowedReader {
    private static final int WINDOW_BYTES = 4 << 20;

    /** What the plan of a read takes for each row that is named by its index. */
    private static final int INDEX_BYTES = 40;

    /** From so many rows on, the chunks that a run shares with its neighbours hardly count. */
    private static final int LONG_RUN_ROWS = 16 * CellForm.COLUMN_CHUNK_ROWS;

    /** Rows that are read some at a time. */
    interface Job {
        long remaining();

        double bytesPerRow();

        /** Whether its rows follow each other in dense arrays. */
        boolean isRun();

        /** Adds the targets for about so many rows. */
        void begin(int rows, List<Target> targets);

        /** Once they are read: adds what depends on them, or returns false if that was all. */
        boolean proceed(List<Target> targets);
    }

    private final CellSource source;
    private final CallContext context;
    private final CheckedChunks checked;

    WindowedReader(CellSource source, CallContext context, CheckedChunks checked) {
        this.source = source;
        this.context = context;
        this.checked = checked;
    }

    /** Collective. */
    void read(List<Job> jobs, LoadedState counts) {
        if (!context.collectives().any(jobs.stream().anyMatch(job -> job.remaining() > 0))) {
            return;
        }
        LongConsumer progress = context.gauge(
                Progress.Kind.LOAD,
                jobs.stream().mapToLong(WindowedReader::bytesOf).sum());
        CallContext quiet = context.telling(each -> {});
        // In rounds, every rank would wait out the pauses of every other's collector.
        for (Job job : jobs) {
            if (job.isRun() && job.remaining() >= LONG_RUN_ROWS) {
                readAlone(job, progress, counts, quiet);
            }
        }
        readInRounds(
                jobs.stream().filter(job -> job.remaining() > 0).collect(Collectors.toCollection(ArrayDeque::new)),
                progress,
                counts,
                quiet);
        checked.tellIndexRanks(source, context.collectives());
    }

    private void readAlone(Job job, LongConsumer progress, LoadedState counts, CallContext quiet) {
        while (job.remaining() > 0) {
            List<Target> targets = new ArrayList<>();
            begin(job, WINDOW_BYTES, targets, progress);
            do {
                DirectReader.read(source, targets, checked, counts, quiet);
                targets.forEach(target -> target.checkFinite(source));
                targets.clear();
                context.channel().tick();
            } while (job.proceed(targets));
        }
    }

    /** Returns the bytes of the window. */
    private static long begin(Job job, long room, List<Target> targets, LongConsumer progress) {
        long before = bytesOf(job);
        job.begin((int) Math.max(1, (double) room / job.bytesPerRow()), targets);
        progress.accept(before - bytesOf(job));
        return before - bytesOf(job);
    }

    private void readInRounds(Deque<Job> waiting, LongConsumer progress, LoadedState counts, CallContext quiet) {
        List<Job> active = new ArrayList<>();
        List<Target> targets = new ArrayList<>();
        while (true) {
            for (long room = active.isEmpty() ? WINDOW_BYTES : 0; room > 0 && !waiting.isEmpty(); ) {
                Job job = waiting.remove();
                long taken = begin(job, room, targets, progress);
                room = job.remaining() > 0 ? 0 : room - taken;
                active.add(job);
            }
            if (!context.collectives().any(!active.isEmpty())) {
                return;
            }
            new ChunkReader(source, targets, ChunkReader.Scope.WANTED, checked, quiet).read(counts);
            targets.forEach(target -> target.checkFinite(source));
            targets = new ArrayList<>();
            for (Iterator<Job> each = active.iterator();
                    each.hasNext();
                    context.channel().tick()) {
                Job job = each.next();
                if (!job.proceed(targets)) {
                    each.remove();
                    if (job.remaining() > 0) {
                        waiting.addFirst(job);
                    }
                }
            }
        }
    }

    private static long bytesOf(Job job) {
        return (long) (job.remaining() * job.bytesPerRow());
    }

    Job of(TableRead table) {
        TableReader reader = table.reader();
        return new Job() {
            @Override
            public long remaining() {
                return table.slices().remaining();
            }

            @Override
            public double bytesPerRow() {
                return reader.bytesPerRow(table.slices().isIndexed());
            }

            @Override
            public boolean isRun() {
                ArrayDescription column = reader.anyColumn();
                return !table.slices().isIndexed()
                        && column != null
                        && !column.traits().sparse()
                        && !column.traits().replicated()
                        && column.shape().length == 1 + column.traits().extraAxes();
            }

            @Override
            public void begin(int rows, List<Target> targets) {
                reader.begin(table.slices().next(rows), into(targets));
            }

            @Override
            public boolean proceed(List<Target> targets) {
                boolean more = reader.proceed(into(targets), table.sink());
                if (!more && remaining() == 0) {
                    reader.release();
                }
                return more;
            }
        };
    }

    private Consumer<ArrayPiece> into(List<Target> targets) {
        Placer placer = new Placer();
        return piece -> targets.add(Target.of(piece, source, placer));
    }

    /** Fills the first {@code count} rows of some arrays from the stored rows that have these indices. */
    Job of(List<ArrayPiece> pieces, long count, PrimitiveIterator.OfLong indices) {
        List<Target> arrays = new ArrayList<>();
        pieces.forEach(into(arrays));
        return new Job() {
            private int done;

            @Override
            public long remaining() {
                return arrays.isEmpty() ? 0 : count - done;
            }

            @Override
            public double bytesPerRow() {
                return INDEX_BYTES;
            }

            @Override
            public boolean isRun() {
                return false;
            }

            @Override
            public void begin(int rows, List<Target> targets) {
                long[] next = new long[(int) Math.min(rows, remaining())];
                Arrays.setAll(next, i -> indices.nextLong());
                IndexMap map =
                        IndexMap.of(RegionShape.of(pieces.get(0).region()).global()[0], next);
                arrays.forEach(array -> targets.add(new Target(
                        array.array(),
                        array.traits(),
                        array.cells(),
                        array.placement().window(done, map))));
                done += next.length;
            }

            @Override
            public boolean proceed(List<Target> targets) {
                return false;
            }
        };
    }
}
