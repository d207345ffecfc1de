package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.internal.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The links or the attributes of one object, reused from object to object. A few small ones go in its header. Otherwise
 * all go in dense storage: a fractal heap, and a B-tree that finds each by the hash of its name.
 */
final class NamedMessages {
    /** The message types, and the B-tree's record type and size. */
    record Kind(int infoMessage, int message, int recordType, int recordBytes, int idBytes) {
        static final Kind LINKS = new Kind(0x02, 0x06, 5, 11, 7);
        static final Kind ATTRIBUTES = new Kind(0x15, 0x0c, 8, 17, 8);
    }

    /** libhdf5's default, which it assumes when it adds to an object. */
    private static final int MAX_COMPACT = 8;

    private static final int NO_CREATION_ORDER = 0xffff;

    private final Kind kind;
    private final Output bodies = new Output(0, 1024);
    private final List<byte[]> names = new ArrayList<>();
    private int[] starts = new int[16];
    private long heapAddress = Output.UNDEFINED;
    private long indexAddress = Output.UNDEFINED;

    NamedMessages(Kind kind) {
        this.kind = kind;
    }

    static byte[] encodeName(String name) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        if (bytes.length == 0) {
            throw new IllegalArgumentException("An HDF5 link or attribute needs a name");
        }
        if (bytes.length > Limits.NAME_BYTES) {
            throw new LimitException("The name " + Names.quote(name) + " is longer than the limit of "
                    + Limits.NAME_BYTES + " bytes; shorten it");
        }
        return bytes;
    }

    /** Starts a message, and returns where to append its body. */
    Output start(byte[] name) {
        if (names.size() == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
        }
        starts[names.size()] = bodies.size();
        names.add(name);
        return bodies;
    }

    int count() {
        return names.size();
    }

    int length(int message) {
        return (message + 1 < count() ? starts[message + 1] : bodies.size()) - starts[message];
    }

    void copy(int message, Output out) {
        out.bytes(bodies, starts[message], length(message));
    }

    /** Appends dense storage if the messages need it. This comes before the object's header is begun. */
    void spill(Output file) {
        if (fitInHeader()) {
            return;
        }
        FractalHeap heap = new FractalHeap(this, kind.idBytes, file);
        heapAddress = heap.encode();
        long[] order = sortByHash();
        BTree2.Records records = (rank, out) -> {
            long hash = order[rank] >>> Integer.SIZE;
            long id = heap.id((int) order[rank]);
            if (kind.recordType == Kind.LINKS.recordType) {
                out.u32(hash).number(id, kind.idBytes);
            } else {
                out.number(id, kind.idBytes).u8(0).u32(NO_CREATION_ORDER).u32(hash);
            }
        };
        indexAddress = new BTree2(kind.recordType, kind.recordBytes, records, file).encode(count());
    }

    /** Adds the messages to a header, or the way to their dense storage, and forgets them. */
    void moveTo(ObjectHeader header) {
        header.message(kind.infoMessage).u8(0).u8(0).u64(heapAddress).u64(indexAddress); // version, flags
        if (heapAddress == Output.UNDEFINED) {
            for (int i = 0; i < count(); i++) {
                copy(i, header.message(kind.message));
            }
        }
        bodies.clear();
        names.clear();
        heapAddress = Output.UNDEFINED;
        indexAddress = Output.UNDEFINED;
    }

    private boolean fitInHeader() {
        boolean fit = count() <= MAX_COMPACT;
        for (int i = 0; fit && i < count(); i++) {
            fit = length(i) <= ObjectHeader.MAX_MESSAGE_BYTES;
        }
        return fit;
    }

    /** Each message's hash above its index, in the order of libhdf5's search: by unsigned hash, then by name. */
    private long[] sortByHash() {
        long[] order = new long[count()];
        for (int i = 0; i < order.length; i++) {
            byte[] name = names.get(i);
            order[i] = (((long) Lookup3.hash(name, 0, name.length) << Integer.SIZE) | i) ^ Long.MIN_VALUE;
        }
        Arrays.sort(order);
        for (int i = 0; i < order.length; i++) {
            long entry = order[i] ^ Long.MIN_VALUE;
            int at = i;
            for (; at > 0 && losesTie(order[at - 1], entry); at--) {
                order[at] = order[at - 1];
            }
            order[at] = entry;
        }
        return order;
    }

    private boolean losesTie(long entry, long other) {
        return (entry ^ other) >>> Integer.SIZE == 0
                && Arrays.compareUnsigned(names.get((int) entry), names.get((int) other)) > 0;
    }
}
