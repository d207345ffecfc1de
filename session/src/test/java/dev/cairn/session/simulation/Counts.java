package dev.cairn.session.simulation;

import java.util.Locale;
import java.util.stream.LongStream;

/** What has happened over one or more seeds. */
final class Counts {
    private final long[] faults = new long[Fault.values().length];
    long seeds;
    long jobs;
    long commits;
    long reusingCommits;
    long failedCommits;
    long loads;
    long bulkMessages;

    void add(Fault fault) {
        faults[fault.ordinal()]++;
    }

    long of(Fault fault) {
        return faults[fault.ordinal()];
    }

    long faults() {
        return LongStream.of(faults).sum();
    }

    long ofRarestFault() {
        return LongStream.of(faults).min().orElseThrow();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%,d seeds, %,d jobs, %,d commits acknowledged (%,d reused parts) and %,d failed, %,d loads, %,d bulk messages%n",
                seeds,
                jobs,
                commits,
                reusingCommits,
                failedCommits,
                loads,
                bulkMessages));
        for (Fault fault : Fault.values()) {
            text.append(String.format(Locale.ROOT, "%-18s %,12d%n", fault, of(fault)));
        }
        return text.append(String.format(Locale.ROOT, "%-18s %,12d", "All faults", faults()))
                .toString();
    }
}
