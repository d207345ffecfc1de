package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.Search;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The version 1 B-tree of chunks. It has no checksums, so each node is checked for all that must hold in it. */
final class OldChunkTree implements ChunkIndex {
    private static final int HEAD_BYTES = 8;

    /** The keys are the first elements of the children, one after the other. */
    private record Node(int level, long[] keys, Chunk[] children) {}

    private final AddressSpace source;
    private final long root;
    private final long[] chunk;
    private final int axes;
    private final String kind;

    OldChunkTree(AddressSpace source, long root, long[] chunk) {
        this.source = source;
        this.root = root;
        this.chunk = chunk;
        this.axes = chunk.length;
        this.kind = "TREE" + Arrays.toString(chunk);
    }

    @Override
    public @Nullable Chunk find(long[] cell) {
        long[] wanted = new long[axes];
        Arrays.setAll(wanted, axis -> cell[axis] * chunk[axis]);
        Node node = node(root);
        while (true) {
            long[] keys = node.keys();
            int low = Search.first(node.children().length, key -> compare(keys, key, wanted, 0) > 0);
            if (low == 0) {
                return null;
            }
            Chunk child = node.children()[low - 1];
            if (node.level() == 0) {
                return compare(node.keys(), low - 1, wanted, 0) == 0 ? child : null;
            }
            Node below = node(child.address());
            int last = below.children().length - 1;
            Refusal.damagedUnless(
                    below.level() == node.level() - 1
                            && last >= 0
                            && compare(below.keys(), 0, node.keys(), low - 1) >= 0
                            && (low == node.children().length || compare(below.keys(), last, node.keys(), low) < 0),
                    "a node of its chunk index is out of place");
            node = below;
        }
    }

    private Node node(long address) {
        Cursor head = new Cursor(
                source.cached("TREE", address, HEAD_BYTES, byte[].class, () -> source.bytes(address, HEAD_BYTES)),
                source.widths);
        Refusal.damagedUnless(head.expect("TREE").u8() == 1, "its chunk index is another kind of B-tree");
        int level = head.u8();
        int count = head.u16();
        long start = address + HEAD_BYTES + 2L * source.widths.address();
        long length = count * (16 + 8L * axes + source.widths.address());
        return source.cached(kind, start, length, Node.class, () -> parse(source.at(start, length), level, count));
    }

    private Node parse(Cursor in, int level, int count) {
        long[] keys = new long[count * axes];
        Chunk[] children = new Chunk[count];
        for (int i = 0; i < count; i++) {
            long bytes = in.u32();
            int mask = (int) in.u32();
            for (int axis = 0; axis < axes; axis++) {
                keys[i * axes + axis] = in.count(8);
                Refusal.damagedUnless(keys[i * axes + axis] % chunk[axis] == 0, "a chunk lies off the grid");
            }
            Refusal.damagedUnless(in.bits(8) == 0 || level > 0, "a chunk starts within an element");
            Refusal.damagedUnless(i == 0 || compare(keys, i - 1, keys, i) < 0, "its chunk index is out of order");
            children[i] = new Chunk(in.address(), bytes, mask);
        }
        return new Node(level, keys, children);
    }

    private int compare(long[] left, int leftKey, long[] right, int rightKey) {
        return Arrays.compare(
                left, leftKey * axes, (leftKey + 1) * axes, right, rightKey * axes, (rightKey + 1) * axes);
    }
}
