package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Decoder;
import java.nio.ByteBuffer;

/** A letter as its channel sees it: the sender's rank in the group, and the body. */
public record Message(int from, ByteBuffer body) {
    public Decoder decoder() {
        return new Decoder(body);
    }
}
