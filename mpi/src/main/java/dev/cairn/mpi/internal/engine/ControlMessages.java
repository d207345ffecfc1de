package dev.cairn.mpi.internal.engine;

import dev.cairn.mpi.internal.Transport.Arrival;
import dev.cairn.mpi.internal.Transport.ControlMessage;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Control messages of any length over a wire, in segments. A control message ends with its first segment that is not full. */
final class ControlMessages {
    static final int TAG = 0;

    /** MPJ Express adds a header, and then rounds its buffers up to a power of two. */
    static final int SEGMENT_BYTES = (1 << 20) - 256;

    private record Segment(int from, byte[] bytes, Wire.Request request) {}

    private final Wire wire;
    private final Queue<Wire.Request> outgoing = new ArrayDeque<>();
    private final Queue<Segment> incoming = new ArrayDeque<>();
    private final BitSet delayed = new BitSet();
    private final Map<Integer, List<byte[]>> unfinished = new HashMap<>();
    private final Queue<ControlMessage> whole = new ArrayDeque<>();

    ControlMessages(Wire wire) {
        this.wire = wire;
    }

    void post(int to, byte[] message) {
        int start = 0;
        int length;
        do {
            length = Math.min(SEGMENT_BYTES, message.length - start);
            outgoing.add(wire.send(to, TAG, ByteBuffer.wrap(message, start, length), false));
            start += length;
        } while (length == SEGMENT_BYTES);
        retireSent();
    }

    /** Drops finished sends, and tells whether none is left. Slow ones take turns, so that a call stays cheap. */
    boolean retireSent() {
        int slow = 0;
        while (slow < Math.min(2, outgoing.size())) {
            Wire.Request request = outgoing.remove();
            if (!request.test()) {
                outgoing.add(request);
                slow++;
            }
        }
        return outgoing.isEmpty();
    }

    @Nullable
    ControlMessage collect() {
        retireSent();
        finishReceives();
        while (whole.isEmpty()) {
            Arrival next = wire.probe(TAG);
            if (next == null) {
                break;
            }
            byte[] bytes = new byte[next.length()];
            incoming.add(new Segment(next.from(), bytes, wire.receive(next.from(), TAG, ByteBuffer.wrap(bytes))));
            finishReceives();
        }
        return whole.poll();
    }

    /** Throws away the control messages that have come, and tells whether none is half received. */
    boolean discard() {
        while (collect() != null) {
            whole.clear();
        }
        return incoming.isEmpty();
    }

    /** A slow segment holds up the later ones from its sender, and no others. */
    private void finishReceives() {
        delayed.clear();
        for (int left = incoming.size(); left > 0; left--) {
            Segment segment = incoming.remove();
            if (!delayed.get(segment.from()) && segment.request().test()) {
                append(segment.from(), segment.bytes());
            } else {
                delayed.set(segment.from());
                incoming.add(segment);
            }
        }
    }

    private void append(int from, byte[] segment) {
        if (segment.length == SEGMENT_BYTES) {
            unfinished.computeIfAbsent(from, unused -> new ArrayList<>()).add(segment);
            return;
        }
        List<byte[]> earlier = unfinished.remove(from);
        if (earlier == null) {
            whole.add(new ControlMessage(from, segment));
            return;
        }
        byte[] message = new byte[Math.toIntExact((long) earlier.size() * SEGMENT_BYTES + segment.length)];
        ByteBuffer joined = ByteBuffer.wrap(message);
        earlier.forEach(joined::put);
        joined.put(segment);
        whole.add(new ControlMessage(from, message));
    }
}
