package dev.cairn.session.internal.agreement;

import dev.cairn.api.CairnException;
import dev.cairn.api.CallbackException;
import dev.cairn.api.ConflictException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.LayoutException;
import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.StorageException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankNames;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One rank's failure, as data that travels. */
record Failure(String kind, int rank, String message) {
    private static final int NAMED_RANKS = 8;
    private static final Map<String, BiFunction<String, @Nullable Throwable, CairnException>> KINDS = Map.ofEntries(
            Map.entry(MappingException.class.getName(), MappingException::new),
            Map.entry(LimitException.class.getName(), LimitException::new),
            Map.entry(LayoutException.class.getName(), LayoutException::new),
            Map.entry(InvalidStateException.class.getName(), InvalidStateException::new),
            Map.entry(CallbackException.class.getName(), CallbackException::new),
            Map.entry(SchemaException.class.getName(), SchemaException::new),
            Map.entry(StorageException.class.getName(), StorageException::new),
            Map.entry(DamagedCheckpointException.class.getName(), DamagedCheckpointException::new),
            Map.entry(FormatTooNewException.class.getName(), FormatTooNewException::new),
            Map.entry(ConflictException.class.getName(), ConflictException::new),
            Map.entry(TransactionException.class.getName(), TransactionException::new),
            Map.entry(OutcomeUnknownException.class.getName(), OutcomeUnknownException::new));

    static Failure of(int rank, Throwable thrown) {
        return new Failure(
                thrown.getClass().getName(),
                rank,
                thrown instanceof CairnException ? String.valueOf(thrown.getMessage()) : thrown.toString());
    }

    /**
     * The failure that all ranks throw: that of the lowest rank. Damage comes last, because it alone lets a load fall
     * back, and must not hide another failure.
     */
    static Failure verdict(Function<Class<?>, String> opening, Collection<Failure> failures) {
        Failure first = Collections.min(
                failures, Comparator.comparing(Failure::isDamage).thenComparingInt(Failure::rank));
        String others = failures.stream()
                .filter(each -> each.rank != first.rank)
                .map(Failure::rank)
                .sorted()
                .limit(NAMED_RANKS)
                .map(RankNames::of)
                .collect(Collectors.joining(", "));
        return new Failure(
                first.kind,
                first.rank,
                opening.apply(first.toException(null).getClass()) + "; " + RankNames.of(first.rank) + " reports: "
                        + first.message
                        + (others.isEmpty()
                                ? ""
                                : " (it also failed on " + others
                                        + (failures.size() > NAMED_RANKS + 1 ? " and more)" : ")")));
    }

    boolean isDamage() {
        return kind.equals(DamagedCheckpointException.class.getName());
    }

    CairnException toException(@Nullable Throwable ownCause) {
        return KINDS.getOrDefault(kind, CairnException::new)
                .apply(message, ownCause)
                .initRank(rank);
    }

    Encoder encode(Encoder out) {
        return out.text(kind).number(rank).text(message);
    }

    static Failure decode(Decoder in) {
        return new Failure(in.text(), in.integer(), in.text());
    }
}
