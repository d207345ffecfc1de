package dev.cairn.spring;

import dev.cairn.api.Phase;
import dev.cairn.api.Progress;
import dev.cairn.api.RankReport;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Records the events as meters. No meter is tagged with the run, because there is no limit to their names. */
final class CairnMetrics implements SmartInitializingSingleton {
    private final ObjectProvider<MeterRegistry> registries;
    private volatile @Nullable MeterRegistry registry;

    CairnMetrics(ObjectProvider<MeterRegistry> registries) {
        this.registries = registries;
    }

    @Override
    public void afterSingletonsInstantiated() {
        MeterRegistry found = registries.getIfUnique();
        registry = found;
        if (found != null) {
            // An alert on a rate misses the first failure unless the counter was there before it.
            for (Progress.Kind kind : Progress.Kind.values()) {
                failures(found, kind).increment(0);
            }
        }
    }

    /** It goes first, because a listener that throws keeps the event from those after it. */
    @EventListener
    @Order(Ordered.HIGHEST_PRECEDENCE)
    void note(CheckpointEvent event) {
        MeterRegistry meters = registry;
        if (meters == null) {
            return;
        }
        if (event instanceof CheckpointCommittedEvent committed) {
            measure(meters, Progress.Kind.COMMIT, committed.report().ranks(), RankReport::bytesWritten);
        } else if (event instanceof CheckpointRestoredEvent restored) {
            measure(meters, Progress.Kind.LOAD, restored.report().ranks(), RankReport::bytesRead);
        } else if (event instanceof CheckpointFailedEvent failed) {
            failures(meters, failed.kind()).increment();
        } else {
            meters.counter("cairn.appeared").increment();
        }
    }

    private static void measure(
            MeterRegistry meters, Progress.Kind kind, List<RankReport> ranks, ToLongFunction<RankReport> bytes) {
        String prefix = "cairn." + lower(kind);
        meters.timer(prefix)
                .record(slowest(
                        ranks,
                        rank -> Stream.of(Phase.values()).map(rank::time).reduce(Duration.ZERO, Duration::plus)));
        for (Phase phase : Phase.values()) {
            meters.timer(prefix + ".phase", "phase", lower(phase)).record(slowest(ranks, rank -> rank.time(phase)));
        }
        Counter.builder(prefix + ".bytes").baseUnit("bytes").register(meters).increment((double)
                ranks.stream().mapToLong(bytes).sum());
    }

    private static Duration slowest(List<RankReport> ranks, Function<RankReport, Duration> time) {
        return ranks.stream().map(time).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
    }

    private static Counter failures(MeterRegistry meters, Progress.Kind kind) {
        return meters.counter("cairn." + lower(kind) + ".failures");
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
