package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Session;
import dev.cairn.testkit.Judges;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A base for tests in which any slip fails the call. */
abstract class Strictly extends OnThreads {
    @Override
    Cairn.Builder builder() {
        return super.builder().strict();
    }

    /** What Python prints with the newest checkpoint open as {@code f}. */
    String h5py(String script) {
        return Judges.h5py("import sys, h5py, numpy as np\nf = h5py.File(sys.argv[1])\n" + script, newest())
                .strip();
    }

    /** The failure of a commit of one rank's objects, after which the directory must be as it was. */
    Throwable refusal(Object... state) {
        List<String> before = files();
        Throwable thrown = failure(1, (session, rank) -> commit(session, state));
        assertThat(files()).isEqualTo(before);
        return thrown;
    }

    /** The failure of a load into one rank's objects. */
    Throwable failedLoad(Object... state) {
        return failure(1, (session, rank) -> load(session, state));
    }

    /** What a step returns on each rank. */
    <T> List<T> each(int ranks, BiFunction<Session, Integer, T> step) {
        Map<Integer, T> results = new ConcurrentHashMap<>();
        on(ranks, (session, rank) -> results.put(rank, step.apply(session, rank)));
        return IntStream.range(0, ranks).mapToObj(results::get).toList();
    }
}
