package dev.cairn.session.internal.restart;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.session.internal.agreement.Ballot;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.plan.FiniteScan;
import dev.cairn.session.internal.plan.Placer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One try at a load on one rank. No member is set until every rank has read and checked all of its share. */
final class Load implements Ballot {
    private final Workplace place;
    private final Peers peers;
    private final Supplier<@Nullable Restart> source;
    private final boolean first;
    private final Wish wish;
    private final List<Object> objects = new ArrayList<>();
    private final Set<String> groups = new HashSet<>();
    private final Set<String> notes = new TreeSet<>();
    private @Nullable Restart restart;
    private final List<ChunkReader> readers = new ArrayList<>();

    /**
     * Prepares the try.
     *
     * @param source collective; gives null if there is no checkpoint
     * @param first whether this load begins the restart, and so checks the whole file
     */
    Load(Workplace place, Supplier<@Nullable Restart> source, boolean first, Wish wish) {
        this.place = place;
        this.peers = place.peers();
        this.source = source;
        this.first = first;
        this.wish = wish;
    }

    @Override
    public void work() {
        peers.meter().enter(Phase.METADATA);
        Restart from = source.get();
        restart = from;
        if (from == null) {
            return;
        }
        Source checkpoint = from.source();
        if (first) {
            checkpoint.verifyMetadata();
        }
        peers.meter().enter(Phase.PREPARE);
        List<Wish.Item> items = wish.items(from, peers.collectives());
        List<Target> targets = new ArrayList<>();
        List<Target> afterCheck = new ArrayList<>();
        Placer placer = new Placer();
        for (Wish.Item item : items) {
            for (ArrayPiece piece : item.filling().targets()) {
                Target target = Target.of(piece, checkpoint, placer);
                // A fallback may have nothing to refill such an array with, and a wipe brings back only zeros.
                (first && item.filling().isOptional(piece) && !target.isZero() ? afterCheck : targets).add(target);
            }
            notes.addAll(item.filling().notes());
            groups.add(item.group());
        }
        read(checkpoint, targets, first ? Scope.EVERY_CHUNK : Scope.WANTED);
        if (peers.collectives().any(!afterCheck.isEmpty())) {
            read(checkpoint, afterCheck, Scope.WANTED);
        }

        peers.meter().enter(Phase.PREPARE);
        Stream.concat(targets.stream(), afterCheck.stream()).forEach(target -> checkFinite(target, checkpoint));
        items.forEach(item -> objects.add(item.filling().apply()));
        items.forEach(item -> item.filling().finish());
    }

    private void read(Source checkpoint, List<Target> targets, Scope scope) {
        ChunkReader reader = new ChunkReader(checkpoint, targets, scope, peers);
        readers.add(reader);
        reader.read();
    }

    /** An array that was {@code @Finite} at its commit has been checked already. */
    private static void checkFinite(Target target, Source checkpoint) {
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
        return new Encoder()
                .list(notes, Encoder::text)
                .bytes(peers.meter().reading().view());
    }

    @Override
    public Encoder decide(List<ByteBuffer> votes) {
        Set<String> all = new TreeSet<>();
        List<ByteBuffer> readings = new ArrayList<>();
        for (ByteBuffer vote : votes) {
            Decoder in = new Decoder(vote);
            all.addAll(in.list(Decoder::text));
            readings.add(in.view());
        }
        List<ByteBuffer> figures = restart != null && restart.source() instanceof OpenCheckpoint checkpoint
                ? place.conclude("load", checkpoint.info().sequence(), readings)
                : List.of();
        return new Encoder().list(all, Encoder::text).list(figures, Encoder::bytes);
    }

    @Nullable
    Restart restart() {
        return restart;
    }

    /** After success: adds what was loaded to the restart, and returns the objects. */
    List<Object> record(Restart in) {
        in.filled().addAll(objects);
        in.loadedGroups().addAll(groups);
        return objects;
    }

    void wipe() {
        readers.forEach(ChunkReader::wipe);
    }
}
