package dev.cairn.session.internal.exchange;

import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.report.Meter;
import dev.cairn.storage.internal.io.CountingStorage;

/** What one rank of a session works with, for as long as the session lasts. */
public record Peers(Channel channel, Collectives collectives, SlabPool pool, Meter meter) {
    public static Peers of(Channel channel, CountingStorage storage) {
        return new Peers(channel, new Collectives(channel), new SlabPool(), new Meter(channel.traffic(), storage));
    }

    public int rank() {
        return channel.rank();
    }

    public int size() {
        return channel.size();
    }
}
