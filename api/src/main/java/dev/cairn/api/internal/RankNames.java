package dev.cairn.api.internal;

import java.util.function.IntFunction;
import java.util.function.Supplier;

/** How an error or a warning names a rank: with its host, as in "rank 2 (on n2)". */
public final class RankNames {
    private static final ThreadLocal<IntFunction<String>> IN_CALL = new ThreadLocal<>();

    private RankNames() {}

    public static String on(int rank, String host) {
        return "rank " + rank + " (on " + host + ")";
    }

    /** A rank of this process. */
    public static String here(int rank) {
        return on(rank, HostName.local());
    }

    /** Any rank of the collective call that this thread works in. Outside one, its host is not known. */
    public static String of(int rank) {
        IntFunction<String> names = IN_CALL.get();
        return names == null ? "rank " + rank : names.apply(rank);
    }

    /** Lets {@link #of} name the ranks of a call, in code that knows nothing of messaging. */
    public static <T> T during(IntFunction<String> names, Supplier<T> call) {
        IntFunction<String> outer = IN_CALL.get();
        IN_CALL.set(names);
        try {
            return call.get();
        } finally {
            IN_CALL.set(outer);
        }
    }

    /** A name, for the start of a sentence. */
    public static String capital(String name) {
        return "R" + name.substring(1);
    }
}
