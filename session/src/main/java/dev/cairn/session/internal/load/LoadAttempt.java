package dev.cairn.session.internal.load;

import dev.cairn.api.LayoutException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Phase;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.geometry.Placer;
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
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One try at a load on one rank. No member is set until every rank has read and checked all of its share. */
final class LoadAttempt implements Participant {
    /** What rank 0 makes of the ranks' meter readings, once the audit has their votes: the figures of the report. */
    interface Conclusion {
        List<ByteBuffer> of(LoadAudit audit, List<ByteBuffer> readings);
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

    private final List<Object> objects = new ArrayList<>();
    private final List<List<Restart.RowsTaken>> rows = new ArrayList<>();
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
        List<Finding> findings = new ArrayList<>();
        List<LoadRequest.Item> items = request.items(from, context.collectives(), findings);
        audit.checkItems(items, findings);
        List<Target> targets = new ArrayList<>(request.arrays(checkpoint, audit.own));
        List<Target> afterCheck = new ArrayList<>();
        Placer placer = new Placer();
        for (LoadRequest.Item item : items) {
            List<Restart.RowsTaken> taken = new ArrayList<>();
            for (ArrayPiece piece : item.filling().targets()) {
                Target target = Target.of(piece, checkpoint, placer);
                if (piece.region() instanceof Rows) {
                    taken.add(new Restart.RowsTaken(
                            target.array(), target.placement().cells()));
                }
                // A fallback may have nothing to refill such an array with, and a wipe brings back only zeros.
                (first && item.filling().isOptional(piece) && !target.isZero() ? afterCheck : targets).add(target);
            }
            item.filling()
                    .tableRows((column, count) -> taken.add(new Restart.RowsTaken(
                            checkpoint.numberOf(column.path()),
                            count * column.traits().perCell())));
            rows.add(taken);
        }
        if (request instanceof LoadRequest.Managed all) {
            rows.forEach(audit::addRows);
            all.managed().forEach(state -> audit.addRows(from.filled.getOrDefault(state, List.of())));
        }
        // Rows are built aside, so they come first: what is wrong with them is found before any array changes.
        WindowedReader windows = new WindowedReader(checkpoint, context, checked);
        windows.read(
                items.stream()
                        .flatMap(item -> item.filling().tables().stream())
                        .map(windows::of)
                        .toList(),
                audit.own);
        read(checkpoint, targets, first ? Scope.EVERY_CHUNK : Scope.WANTED);
        BitSet needed = new BitSet();
        needed.set(READS_AFTER_CHECK, !afterCheck.isEmpty());
        needed.set(ROUTES, items.stream().anyMatch(item -> item.filling().mayRoute()));
        BitSet steps = context.collectives().union(needed);
        if (steps.get(READS_AFTER_CHECK)) {
            read(checkpoint, afterCheck, Scope.WANTED);
        }

        context.meter().enter(Phase.PREPARE);
        Stream.concat(targets.stream(), afterCheck.stream()).forEach(target -> target.checkFinite(checkpoint));
        apply(items.stream().map(LoadRequest.Item::filling).toList(), windows, steps.get(ROUTES));
    }

    private void apply(List<Filling> fillings, WindowedReader windows, boolean routes) {
        Set<Object> refilled = Collections.newSetFromMap(new IdentityHashMap<>());
        fillings.forEach(filling -> objects.add(filling.apply(refilled)));
        List<Filling> all = new ArrayList<>(fillings);
        List<Routing> routings = fillings.stream()
                .flatMap(filling -> filling.routings().stream())
                .toList();
        if (routes) {
            List<Filling> routed = Router.route(routings, context.collectives(), windows, audit);
            context.meter().enter(Phase.PREPARE);
            Set<Object> again = Collections.newSetFromMap(new IdentityHashMap<>());
            routed.forEach(filling -> filling.apply(again));
            fillings.forEach(filling -> filling.applyValuesAgain(again));
            all.addAll(routed);
        }
        audit.check(
                all.stream().flatMap(filling -> filling.lateFindings().stream()).toList());
        all.forEach(Filling::finishRows);
        fillings.forEach(Filling::finish);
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
        List<ByteBuffer> figures = restart == null
                ? List.of()
                : conclusion.of(audit, decoders.stream().map(Decoder::view).toList());
        return new Encoder().list(audit.allNotes(), Encoder::text).list(figures, Encoder::bytes);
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
        for (int number = 0; number < objects.size(); number++) {
            in.filled.put(objects.get(number), rows.get(number));
        }
        in.managedFilled |= request instanceof LoadRequest.Managed;
        return objects;
    }

    void wipe() {
        readers.forEach(ChunkReader::wipe);
    }
}
