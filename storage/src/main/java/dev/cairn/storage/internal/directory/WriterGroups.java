package dev.cairn.storage.internal.directory;

import dev.cairn.api.Parts;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ranks, divided into groups that each write one file. The lowest rank of a group leads it. */
final class WriterGroups {
    private final RankGroup ranks;
    private final int count;
    private final IntUnaryOperator groupOf;
    private int @Nullable [][] members;

    private WriterGroups(RankGroup ranks, int count, IntUnaryOperator groupOf) {
        this.ranks = ranks;
        this.count = count;
        this.groupOf = groupOf;
    }

    static WriterGroups together(RankGroup ranks) {
        return new WriterGroups(ranks, 1, rank -> 0);
    }

    static WriterGroups of(Parts parts, RankGroup ranks) {
        if (!parts.isPerHost()) {
            int count = Math.min(parts.most(), ranks.size());
            return new WriterGroups(ranks, count, rank -> (int) ((long) rank * count / ranks.size()));
        }
        Map<String, Integer> hosts = new HashMap<>();
        int[] hostOf = new int[ranks.size()];
        Arrays.setAll(hostOf, rank -> hosts.computeIfAbsent(ranks.hostOf(rank), host -> hosts.size()));
        int count = Math.min(parts.most(), hosts.size());
        return new WriterGroups(ranks, count, rank -> (int) ((long) hostOf[rank] * count / hosts.size()));
    }

    int count() {
        return count;
    }

    int groupOf(int rank) {
        return groupOf.applyAsInt(rank);
    }

    int own() {
        return groupOf(ranks.rank());
    }

    /** Whether each rank has a file to itself. */
    boolean areAlone() {
        return count == ranks.size();
    }

    boolean leads() {
        return ranks.rank() == 0 || areAlone() || (count > 1 && membersOf(own())[0] == ranks.rank());
    }

    /** In rank order. */
    int[] membersOf(int group) {
        if (members == null) {
            int[] sizes = new int[count];
            IntStream.range(0, ranks.size()).forEach(rank -> sizes[groupOf(rank)]++);
            members = new int[count][];
            Arrays.setAll(members, each -> new int[sizes[each]]);
            for (int rank = ranks.size() - 1; rank >= 0; rank--) {
                members[groupOf(rank)][--sizes[groupOf(rank)]] = rank;
            }
        }
        return members[group];
    }

    /** Collective over all ranks. A leader gets what each rank of its group gives, in order. */
    List<ByteBuffer> gather(Encoder mine) {
        if (areAlone()) {
            return List.of(mine.view());
        }
        if (count == 1) {
            return ranks.gather(mine);
        }
        Outbox outbox = new Outbox();
        outbox.to(membersOf(own())[0]).bytes(mine.view());
        return ranks.route(outbox).stream()
                .map(message -> message.decoder().view())
                .toList();
    }

    /** Collective over all ranks. Each gets its own of what its leader makes. */
    Decoder scatter(Supplier<List<Encoder>> source) {
        if (areAlone()) {
            return new Decoder(source.get().get(0).view());
        }
        if (count == 1) {
            return ranks.scatter(source);
        }
        Outbox outbox = new Outbox();
        List<Encoder> all = leads() ? source.get() : List.of();
        for (int member = 0; member < all.size(); member++) {
            outbox.to(membersOf(own())[member]).bytes(all.get(member).view());
        }
        return new Decoder(ranks.route(outbox).get(0).decoder().view());
    }

    /** The same with one message for the whole group. */
    Decoder broadcast(Supplier<Encoder> source) {
        return scatter(() -> Collections.nCopies(areAlone() ? 1 : membersOf(own()).length, source.get()));
    }

    /** Collective over all ranks. Each gets the number that the leader of each group gives. */
    long[] numbersOfLeaders(long mine) {
        List<ByteBuffer> all = ranks.gather(leads() ? new Encoder().number(mine) : new Encoder());
        return ranks.broadcast(() -> new Encoder()
                        .numbers(all.stream()
                                .filter(ByteBuffer::hasRemaining)
                                .mapToLong(body -> new Decoder(body).number())
                                .toArray()))
                .numbers();
    }
}
