package dev.cairn.api.internal;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** A control message as its channel sees it: the sender's rank in the group, and the body. */
public record Message(int from, ByteBuffer body) {
    public Decoder decoder() {
        return new Decoder(body);
    }

    /** For messages that are runs of records: calls {@code reader} for each record, with its sender. */
    public static void forEachRecord(List<Message> messages, ObjIntConsumer<Decoder> reader) {
        for (Message message : messages) {
            Decoder in = message.decoder();
            for (int record = 0; in.hasMore(); record++) {
                Heartbeat.count(record);
                reader.accept(in, message.from());
            }
        }
    }
}
