package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.Search;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A version 2 B-tree: sorted records of one size. */
final class RecordTree {
    /** The signature, the version and the type of a node. */
    private static final int PREFIX = 6;

    private static final int MAX_DEPTH = 32;

    private record Node(long address, long count, int depth) {}

    private final AddressSpace source;
    private final int type;
    private final int recordBytes;
    private final int countBytes;
    /** Of a pointer to a child, by the depth of the node that holds it. */
    private final int[] pointerBytes;

    private final Node root;

    RecordTree(AddressSpace source, long address, int type) {
        this.source = source;
        this.type = type;
        Cursor.Widths widths = source.widths;
        Cursor in = typed(source.sealed("BTHD", address, 18 + widths.address() + widths.length()));
        long room = in.u32() - PREFIX - AddressSpace.CHECKSUM_BYTES;
        recordBytes = in.u16();
        int depth = in.u16();
        Refusal.damagedUnless(recordBytes > 0 && room >= recordBytes && depth <= MAX_DEPTH, "a B-tree has no shape");
        root = new Node(in.skip(2).address(), in.u16(), depth);
        long mostBelow = room / recordBytes;
        countBytes = Cursor.widthOf(mostBelow);
        pointerBytes = new int[depth + 1];
        for (int level = 1; level <= depth; level++) {
            pointerBytes[level] = widths.address() + countBytes + (level > 1 ? Cursor.widthOf(mostBelow) : 0);
            long most = (room - pointerBytes[level]) / (recordBytes + pointerBytes[level]);
            mostBelow = Math.addExact(Math.multiplyExact(most + 1, mostBelow), most);
        }
    }

    void forEach(Consumer<Cursor> action) {
        if (root.count() > 0) {
            visit(root, action, new HashSet<>());
        }
    }

    private void visit(Node node, Consumer<Cursor> action, Set<Long> seen) {
        Refusal.damagedUnless(seen.add(node.address()), "a B-tree has one node twice");
        Cursor body = read(node);
        for (int i = 0; i <= node.count(); i++) {
            if (node.depth() > 0) {
                visit(child(node, body, i), action, seen);
            }
            if (i < node.count()) {
                action.accept(record(body, i));
            }
        }
    }

    /** The record for which {@code order} is 0; it is negative for the records before that. */
    @Nullable
    Cursor find(ToIntFunction<Cursor> order) {
        if (root.count() == 0) {
            return null;
        }
        Node node = root;
        while (true) {
            Cursor body = read(node);
            int low = Search.first((int) node.count(), i -> order.applyAsInt(record(body, i)) >= 0);
            if (low < node.count() && order.applyAsInt(record(body, low)) == 0) {
                return record(body, low);
            }
            if (node.depth() == 0) {
                return null;
            }
            node = child(node, body, low);
        }
    }

    private Cursor read(Node node) {
        long length = PREFIX + node.count() * recordBytes + (node.count() + 1) * pointerBytes[node.depth()];
        return typed(source.sealed(node.depth() == 0 ? "BTLF" : "BTIN", node.address(), length));
    }

    private Cursor typed(Cursor in) {
        in.version(0, 0, "B-tree");
        Refusal.damagedUnless(in.u8() == type, "a B-tree holds the wrong kind of record");
        return in;
    }

    private Cursor record(Cursor body, int index) {
        return body.copy().skip((long) index * recordBytes).take(recordBytes);
    }

    private Node child(Node node, Cursor body, int index) {
        Cursor pointer = body.copy().skip(node.count() * recordBytes + (long) index * pointerBytes[node.depth()]);
        return new Node(pointer.address(), pointer.count(countBytes), node.depth() - 1);
    }
}
