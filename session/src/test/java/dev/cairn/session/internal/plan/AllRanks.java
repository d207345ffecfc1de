package dev.cairn.session.internal.plan;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Delivers outboxes between ranks that are only entries of a list, so that the stages of a plan run with no messaging. */
final class AllRanks {
    private AllRanks() {}

    static List<List<Message>> deliver(int ranks, IntFunction<Outbox> sent) {
        List<List<Message>> inboxes =
                Stream.<List<Message>>generate(ArrayList::new).limit(ranks).toList();
        IntStream.range(0, ranks)
                .forEach(from -> sent.apply(from)
                        .drain()
                        .forEach((to, body) -> inboxes.get(to).add(new Message(from, body))));
        return inboxes;
    }

    /** What the driver of a commit does, for all ranks at once. */
    static List<CommitPlan> plan(List<CommitPlan> old, List<List<PieceShape>> pieces, List<Fragments> split) {
        int ranks = pieces.size();
        List<PlanUpdate> updates = each(ranks, rank -> new PlanUpdate(old.get(rank), pieces.get(rank), rank, ranks));
        BitSet changed = new BitSet();
        updates.forEach(update -> changed.or(update.changedArrays()));
        List<Schema> schemas = each(ranks, rank -> updates.get(rank).keepAllBut(changed));
        for (Schema other : schemas.subList(1, ranks)) {
            Encoder out = new Encoder();
            other.encode(out);
            schemas.get(0).absorb(new Decoder(out.view()));
        }
        Encoder decided = schemas.get(0).decide(new CompressionRules(Compression.NONE, Map.of()), false);
        List<Fragments> local = each(ranks, rank -> updates.get(rank).split(new Decoder(decided.view())));
        split.addAll(local);
        List<List<Message>> claimed =
                deliver(ranks, rank -> local.get(rank).claims(updates.get(rank).indexRanks()::rankOf));
        List<Claims> claims = each(ranks, rank -> new Claims(claimed.get(rank), ranks));
        List<List<Message>> answers = deliver(ranks, rank -> claims.get(rank).answers());
        IntStream.range(0, ranks).forEach(rank -> local.get(rank).takeOwners(answers.get(rank)));
        List<List<Message>> described = deliver(ranks, rank -> local.get(rank).describeToOwners(new Outbox(), rank));
        return each(
                ranks,
                rank -> updates.get(rank)
                        .finish(
                                local.get(rank),
                                claims.get(rank),
                                local.get(rank).assigned(described.get(rank), rank, (in, from) -> {})));
    }

    static <T> List<T> each(int ranks, IntFunction<T> part) {
        return IntStream.range(0, ranks).mapToObj(part).toList();
    }
}
