package dev.cairn.session.internal.load;

import dev.cairn.api.LayoutException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Phase;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.mapper.internal.Filling;
import dev.cairn.mapper.internal.Routing;
import dev.cairn.session.internal.agreement.Participant;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.load.ChunkReader.Scope;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One try at a load on one rank. No member is set until every rank has read and checked all of its share. */
final class LoadAttempt implements Participant {
    /** What rank 0 makes of the ranks' meter readings, once the audit has their votes: the figures of the report. */
    interface Conclusion {
        ByteBuffer of(LoadAudit audit, List<ByteBuffer> readings);
    }

    private static final int READS_AFTER_CHECK = 0;
    private static final int ROUTES = 1;

    private final Conclusion conclusion;
    private final CheckedChunks checked = new CheckedChunks();
    private final CallContext context;
    private final Supplier<@Nullable Restart> source;
    private final boolean first;
    private final LoadRequest request;
    final LoadAudit audit;

    private List<Object> objects = List.of();
    private List<List<Restart.RowsTaken>> rows = List.of();
    private @Nullable Restart restart;

    private final List<ChunkReader> readers = new ArrayList<>();

    /**
     * Prepares the try.
     *
     * @param source collective; gives null if there is no checkpoint
     * @param first whether this load begins the restart, and so checks the whole file
     */
    LoadAttempt(
            CallContext context,
            Conclusion conclusion,
            Supplier<@Nullable Restart> source,
            boolean first,
            LoadRequest request,
            LoadAudit audit) {
        this.audit = audit;

        this.conclusion = conclusion;
        this.context = context;
        this.source = source;
        this.first = first;
        this.request = request;
    }

    @Override
    public void work() {
        context.meter().enter(Phase.METADATA);
        Restart from = source.get();
        restart = from;
        if (from == null) {
            return;
        }
        CellSource checkpoint = from.source;
        if (first) {
            checkpoint.verifyMetadata();
        }
        context.meter().enter(Phase.PREPARE);
        audit.repeats = request.wasServed(from);
        LoadItems items = LoadItems.of(request, from, first, audit, context.collectives());
        audit.check(checkpoint.findings());
        rows = items.rows;
        if (request instanceof LoadRequest.Managed all) {
            rows.forEach(audit::addRows);
            for (Object state : from.filledCount() == 0 ? List.of() : all.managed()) {
                audit.addRows(Objects.requireNonNullElse(from.rowsOf(state), List.of()));
            }
        }
        // Rows are built aside, so they come first: what is wrong with them is found before any array changes.
        WindowedReader windows = new WindowedReader(checkpoint, context, checked);
        windows.read(items.tables.stream().map(windows::of).toList(), audit.own);
        read(checkpoint, items.targets, first ? Scope.EVERY_CHUNK : Scope.WANTED);
        BitSet needed = new BitSet();
        needed.set(READS_AFTER_CHECK, !items.afterCheck.isEmpty());
        needed.set(ROUTES, items.mayRoute);
        BitSet steps = context.collectives().union(needed);
        if (steps.get(READS_AFTER_CHECK)) {
            read(checkpoint, items.afterCheck, Scope.WANTED);
        }

        context.meter().enter(Phase.PREPARE);
        for (List<Target> filled : List.of(items.targets, items.afterCheck)) {
            for (Target target : filled) {
                target.checkFinite(checkpoint);
            }
        }
        objects = items.apply();
        finish(items.fillings, windows, steps.get(ROUTES));
    }

    private void finish(List<Filling> fillings, WindowedReader windows, boolean routes) {
        List<Filling> all = new ArrayList<>(fillings);
        if (routes) {
            List<Routing> routings = fillings.stream()
                    .flatMap(filling -> filling.routings().stream())
                    .toList();
            List<Filling> routed = Router.route(routings, context.collectives(), windows, audit);
            context.meter().enter(Phase.PREPARE);
            Set<Object> again = Collections.newSetFromMap(new IdentityHashMap<>());
            routed.forEach(filling -> filling.apply(again));
            fillings.forEach(filling -> filling.applyValuesAgain(again));
            all.addAll(routed);
        }
        List<Finding> late =
                new ArrayList<>(Objects.requireNonNull(restart).source.findings());
        for (Filling filling : all) {
            late.addAll(filling.lateFindings());
        }
        audit.check(late);
        all.forEach(Filling::finishRows);
        for (Filling filling : fillings) {
            Heartbeat.beat();
            filling.finish();
        }
    }

    private void read(CellSource checkpoint, List<Target> targets, Scope scope) {
        ChunkReader reader = new ChunkReader(checkpoint, targets, scope, checked, context);
        readers.add(reader);
        reader.read(audit.own);
    }

    @Override
    public Encoder vote() {
        return audit.encode(new Encoder()).bytes(context.meter().reading().view());
    }

    @Override
    public Encoder decide(List<ByteBuffer> votes) {
        List<Decoder> decoders = votes.stream().map(Decoder::new).toList();
        audit.absorb(decoders);
        ByteBuffer figures = restart == null
                ? ByteBuffer.allocate(0)
                : conclusion.of(audit, decoders.stream().map(Decoder::view).toList());
        return new Encoder().list(audit.allNotes(), Encoder::text).bytes(figures);
    }

    @Override
    public String describeFailure(String call, Class<?> kind) {
        boolean inObject = request instanceof LoadRequest.Managed
                && (kind == MappingException.class || kind == LayoutException.class);
        return inObject ? call + " found a mistake in an object that was given to persist()" : call + " failed";
    }

    /** On rank 0: whether arrays may have changed on any rank. */
    boolean hasBegunToFill() {
        return !readers.isEmpty() && !audit.isIdle();
    }

    @Nullable
    Restart restart() {
        return restart;
    }

    /** After success: adds what was loaded to the restart, and returns the objects. */
    List<Object> record(Restart in) {
        in.addFilled(objects, rows);
        in.managedFilled |= request instanceof LoadRequest.Managed;
        return objects;
    }

    void wipe() {
        readers.forEach(ChunkReader::wipe);
    }
}
