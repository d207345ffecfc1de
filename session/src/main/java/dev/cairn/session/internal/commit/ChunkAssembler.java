package dev.cairn.session.internal.commit;

import dev.cairn.api.Phase;
import dev.cairn.api.Progress;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.session.internal.agreement.Topics;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.FragmentExchange;
import dev.cairn.session.internal.exchange.PendingFragments;
import dev.cairn.session.internal.exchange.RootRequests;
import dev.cairn.session.internal.plan.CommitPlan;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.session.internal.transaction.Contribution;
import dev.cairn.storage.internal.store.CheckpointWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the chunks that this rank owns together, batch by batch, and gives them to the store. Fragments travel only when
 * their chunk's owner asks, a few batches ahead, so a fast rank cannot flood a slow one.
 */
final class ChunkAssembler implements FragmentExchange.Receiver {
    private static final int BATCHES_AHEAD = 4;

    private final CommitPlan plan;
    private final Fragments assigned;
    private final CallContext context;
    private final CheckpointWriter writer;
    private final Packer packer;
    private final PendingFragments toSend;
    private final PendingFragments toReceive;
    private final FragmentExchange exchange;
    private final BatchQueue queue;
    private final boolean compresses;
    private final LongConsumer progress;
    /** Where the fragments go that have been asked for, by assigned row. */
    private final Map<Integer, Batch.Slot> asked = new HashMap<>();
    /** The first assigned rows of the chunks that came whole from a lazy piece. */
    private final BitSet finishedEarly = new BitSet();

    private @Nullable Message request;
    /** The first assigned rows of the chunks, in the order of writing. */
    private final int[] order;

    private int next;
    /** Until then, a fragment that is asked for may not exist yet. */
    private boolean suppliersCalled;

    ChunkAssembler(CommitPlan plan, List<Contribution> pieces, CheckpointWriter writer, CallContext context) {
        this.plan = plan;
        this.context = context;
        this.writer = writer;
        assigned = plan.assigned();
        order = plan.writingOrder();
        packer = new Packer(plan, pieces, writer, context);
        toSend = new PendingFragments(plan.local(), plan::grid, context);
        toReceive = new PendingFragments(assigned, plan::grid, context);
        exchange = new FragmentExchange(context, toReceive.sizes(), this);
        progress = context.gauge(Progress.Kind.COMMIT, plan.sumOverChunks(grid -> SlabPool.padded(grid.storedBytes())));
        compresses = plan.planned().stream().anyMatch(array -> array.grid().isCompressed());
        int threads = context.threads().forCommit(context.channel().processors(), compresses);
        queue = new BatchQueue(context.environment(), threads, this::keepExchanging, this::store);
    }

    /** Collective. */
    void write(RootRequests root) {

        writer.reserve(
                plan.arrays(),
                plan.sumOverChunks(grid -> grid.isCompressed() ? 0 : SlabPool.padded(grid.storedBytes())),
                compresses ? plan.sumOverChunks(grid -> grid.isCompressed() ? Batch.compressedBound(grid) : 0) : -1);
        context.meter().enter(Phase.PACK);
        try (queue) {
            Map<Integer, IntStream.Builder> lazy = packer.lazyPieces();
            if (!lazy.isEmpty()) {
                root.serveDuring(() -> writeLazyPieces(lazy));
            }
            writeOtherChunks();
            queue.finishAll();
            awaitWhileServing(() -> toSend.isEmpty() && !exchange.isSending());
            exchange.expectNoMore();
        }
        CheckpointWriter.Reuse reuse = writer.reuse();
        context.meter().reused(reuse == null ? 0 : reuse.bytesReused());
    }

    /** Writes the chunks that lie within one lazy piece, and spools the other lazy fragments. */
    private void writeLazyPieces(Map<Integer, IntStream.Builder> lazy) {
        Batch batch = newBatch();
        for (Map.Entry<Integer, IntStream.Builder> piece : lazy.entrySet()) {
            context.meter().enter(Phase.PREPARE);
            packer.borrow(piece.getKey());
            context.meter().enter(Phase.PACK);
            for (int local : piece.getValue().build().toArray()) {
                int row = assigned.find(plan.local().array(local), plan.local().chunk(local));
                if (row < 0 || assigned.endOfChunk(row) > row + 1) {
                    packer.spool(local);
                    continue;
                }
                if (!batch.hasRoomFor(row)) {
                    queue.submit(batch, () -> {});
                    batch = newBatch();
                }
                Batch.Slot slot = batch.add(row);
                batch.reserve();
                copyOwnFragments(slot);
                finishedEarly.set(row);
            }
            packer.giveBack(piece.getKey());
            context.channel().tick();
        }
        queue.submit(batch, () -> {});
    }

    private void writeOtherChunks() {
        suppliersCalled = true;
        List<Batch> open = new ArrayList<>();
        while (hasChunksLeft() || !open.isEmpty()) {
            while (hasChunksLeft() && open.size() < BATCHES_AHEAD) {
                open.add(openBatch());
            }
            awaitWhileServing(() -> open.stream().anyMatch(Batch::isComplete));
            Batch complete = open.stream().filter(Batch::isComplete).findFirst().orElseThrow();
            open.remove(complete);
            Runnable fill = () -> complete.slots.forEach(this::copyOwnFragments);
            if (packer.allowsThreads()) {
                queue.submit(complete, fill);
            } else {
                fill.run();
                queue.submit(complete, () -> {});
            }
        }
    }

    private boolean hasChunksLeft() {
        while (next < order.length && finishedEarly.get(order[next])) {
            next++;
        }
        return next < order.length;
    }

    /** Takes the next chunks, and asks the other ranks for their fragments of them. */
    private Batch openBatch() {
        Batch batch = newBatch();
        Map<Integer, Encoder> wanted = new HashMap<>();
        while (hasChunksLeft() && batch.hasRoomFor(order[next])) {
            Batch.Slot slot = batch.add(order[next++]);
            for (int row = slot.row(), end = assigned.endOfChunk(row); row < end; row++) {
                if (assigned.peer(row) != context.rank()) {
                    wanted.computeIfAbsent(assigned.peer(row), rank -> new Encoder().number(exchange.tag()))
                            .number(assigned.array(row))
                            .number(assigned.number(row))
                            .number(row);
                    asked.put(row, slot);
                    batch.expect(1);
                }
            }
        }
        wanted.forEach((rank, fragments) -> context.channel().send(rank, Topics.REQUEST, fragments));
        return batch;
    }

    private Batch newBatch() {
        return new Batch(plan, context.pool(), writer.reuse());
    }

    private void copyOwnFragments(Batch.Slot slot) {
        for (int row = slot.row(), end = assigned.endOfChunk(row); row < end; row++) {
            if (assigned.peer(row) == context.rank()) {
                Selection selection = assigned.selection(row, slot.grid());
                packer.copy(assigned, row, selection, slot.batch().slab(), slot.placeOf(selection));
            }
        }
    }

    private void store(Batch batch) {
        if (batch.isCompressed()) {
            writer.append(batch.extent());
        } else {
            writer.write(batch.extent());
        }
        progress.accept(batch.length());
        batch.release();
        context.channel().tick();
    }

    private void awaitWhileServing(BooleanSupplier done) {
        for (keepExchanging(); !done.getAsBoolean(); keepExchanging()) {
            exchange.await(this::hasRequest, () -> {
                BitSet ranks = (BitSet) toSend.ranks().clone();
                asked.keySet().forEach(row -> ranks.set(assigned.peer(row)));
                return ranks;
            });
        }
    }

    /** Unpacks the fragments that have come, and sends those that have been asked for. */
    private void keepExchanging() {
        exchange.poll();
        while (hasRequest()) {
            Message from = Objects.requireNonNull(request);
            request = null;
            serve(from.from(), from.decoder());
        }
    }

    private boolean hasRequest() {
        if (request == null && suppliersCalled && !toSend.isEmpty()) {
            request = context.channel().take(Channel.ANY, Topics.REQUEST);
        }
        return request != null;
    }

    private void serve(int owner, Decoder in) {
        int tag = in.integer();
        List<FragmentExchange.Item> items = new ArrayList<>();
        while (in.hasMore()) {
            int row = plan.local().rowOf(in.integer(), in.integer());
            if (!toSend.has(row, owner)) {
                throw context.channel()
                        .refuse("a request from " + context.channel().name(owner) + " for a fragment that is not due");
            }
            items.add(new FragmentExchange.Item(
                    in.integer(), toSend.bytesOf(row), (slab, offset) -> packer.pack(row, slab, offset)));
            toSend.settle(row);
        }
        exchange.send(owner, tag, items);
    }

    @Override
    public int awaitedBytes(int from, int row) {
        return asked.containsKey(row) && toReceive.has(row, from)
                ? toReceive.bytesOf(row)
                : FragmentExchange.NOT_AWAITED;
    }

    @Override
    public void unpack(int from, int row, Slab message, int offset) {
        Batch.Slot slot = Objects.requireNonNull(asked.remove(row));
        ElementType type = slot.grid().type();
        Selection selection = assigned.selection(row, slot.grid());
        Strided packed = selection.packed(offset / type.bytes());
        CellCopy.pack(message.as(type), packed, slot.batch().slab(), slot.placeOf(selection), selection.size(), false);
        slot.batch().expect(-1);
        toReceive.settle(row);
    }
}
