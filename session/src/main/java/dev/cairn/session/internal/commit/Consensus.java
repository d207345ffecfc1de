package dev.cairn.session.internal.commit;

import dev.cairn.api.LayoutException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.catalog.ValueCodec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Values that every piece that has them must agree on, each with the first rank that gave it. */
final class Consensus {
    private record Vote(Value value, int rank) {}

    private final Map<String, Vote> votes = new LinkedHashMap<>();
    private final UnaryOperator<String> subject;
    private final String remedy;

    /** {@code subject} says in an error what a name stands for. */
    Consensus(UnaryOperator<String> subject, String remedy) {
        this.subject = subject;
        this.remedy = remedy;
    }

    /** Returns whether the name is new. */
    boolean add(String name, Value value, int rank) {
        Vote known = votes.putIfAbsent(name, new Vote(value, rank));
        if (known != null && !known.value().equals(value)) {
            String one = show(known.value());
            String other = show(value);
            throw new LayoutException("Pieces disagree on " + subject.apply(name) + ": "
                    + (one.equals(other)
                            ? "one on " + RankNames.of(known.rank()) + " differs from one on " + RankNames.of(rank)
                            : RankNames.of(known.rank()) + " has " + one + " and " + RankNames.of(rank) + " has "
                                    + other)
                    + ". " + remedy);
        }
        return known == null;
    }

    boolean has(String name) {
        return votes.containsKey(name);
    }

    private static String show(Value value) {
        if (value instanceof Value.Scalar scalar) {
            return "the " + scalar.type() + " " + value.toJava();
        }
        return value instanceof Value.Text text
                ? Names.quote(text.text())
                : value instanceof Value.Null ? "null" : "a value";
    }

    /** The size of the values as the catalog stores them. */
    long bytes() {
        long bytes = 0;
        for (Vote vote : votes.values()) {
            Encoder out = new Encoder();
            ValueCodec.encode(out, vote.value());
            bytes += out.size();
        }
        return bytes;
    }

    Map<String, Value> values() {
        Map<String, Value> values = new LinkedHashMap<>();
        votes.forEach((name, vote) -> values.put(name, vote.value().listed()));
        return values;
    }

    void encode(Encoder out) {
        out.map(votes, (to, vote) -> ValueCodec.encode(to.number(vote.rank()), vote.value()));
    }

    void absorb(Decoder in) {
        for (int left = in.count(); left > 0; left--) {
            String name = in.text();
            int rank = in.integer();
            add(name, ValueCodec.decode(in), rank);
        }
    }
}
