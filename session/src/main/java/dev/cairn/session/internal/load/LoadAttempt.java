package dev.cairn.session.internal.load;

import dev.cairn.api.LayoutException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Phase;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.geometry.FiniteScan;
import dev.cairn.api.internal.geometry.Placer;
import dev.cairn.session.internal.agreement.Participant;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.load.ChunkReader.Scope;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.ByteBuffer;
import java.util.ArrayList;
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

    private final Conclusion conclusion;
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
        List<Target> targets = new ArrayList<>();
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
            rows.add(taken);
        }
        if (request instanceof LoadRequest.Managed all) {
            rows.forEach(audit::addRows);
            all.managed().forEach(state -> audit.addRows(from.filled.getOrDefault(state, List.of())));
        }
        read(checkpoint, targets, first ? Scope.EVERY_CHUNK : Scope.WANTED);
        if (context.collectives().any(!afterCheck.isEmpty())) {
            read(checkpoint, afterCheck, Scope.WANTED);
        }

        context.meter().enter(Phase.PREPARE);
        Stream.concat(targets.stream(), afterCheck.stream()).forEach(target -> checkFinite(target, checkpoint));
        Set<Object> refilled = Collections.newSetFromMap(new IdentityHashMap<>());
        items.forEach(item -> objects.add(item.filling().apply(refilled)));
        items.forEach(item -> item.filling().finish());
    }

    private void read(CellSource checkpoint, List<Target> targets, Scope scope) {
        ChunkReader reader = new ChunkReader(checkpoint, targets, scope, context);
        readers.add(reader);
        reader.read(audit.own);
    }

    /** An array that was {@code @Finite} at its commit has been checked already. */
    private static void checkFinite(Target target, CellSource checkpoint) {
        ArrayDescription stored = checkpoint.grid(target.array()).array();
        if (target.traits().finite() && !stored.traits().finite()) {
            FiniteScan scan = new FiniteScan(stored.path(), false);
            if (!scan.add(target.cells(), target.placement())) {
                throw scan.failure("Load an earlier checkpoint than " + checkpoint);
            }
        }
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
