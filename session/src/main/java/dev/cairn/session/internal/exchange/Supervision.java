package dev.cairn.session.internal.exchange;

import dev.cairn.api.io.LoggingLayer;
import dev.cairn.api.io.Storage;

/** Meters each file operation, and shows the other ranks that this one is alive, on behalf of the call that is at work. */
public final class Supervision {
    private Peers active;

    public Supervision(Peers first) {
        active = first;
    }

    /** Only while no call is at work. */
    public void handTo(Peers peers) {
        active = peers;
    }

    public Storage watch(Storage below) {
        return new LoggingLayer(event -> {
                    active.meter().record(event);
                    active.channel().showLife();
                })
                .wrap(below, active.rank());
    }
}
