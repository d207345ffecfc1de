package dev.cairn.storage.internal.hdf5;

/** A version 2 B-tree, bulk-loaded from sorted records, which are spread evenly over as few nodes as hold them. */
record BTree2(int type, int recordBytes, Records records, Output file) {
    interface Records {
        /** Appends the record at a place in the sorted order. */
        void encode(int rank, Output out);
    }

    /** jHDF estimates the widths of the counts in a node. At this size it is right up to 2.9 million records. */
    private static final long NODE_BYTES = 1024;

    private static final int NODE_OVERHEAD_BYTES = 10;
    private static final int SPLIT_PERCENT = 100;
    private static final int MERGE_PERCENT = 40;

    private record Subtree(long address, int ownRecords, int allRecords) {}

    /** Appends the tree, and returns the address of its header. */
    long encode(int count) {
        int depth = 0;
        while (capacity(depth) < count) {
            depth++;
        }
        Subtree root = subtree(depth, 0, count);
        int start = file.size();
        file.ascii("BTHD").u8(0).u8(type).u32(NODE_BYTES).u16(recordBytes).u16(depth);
        file.u8(SPLIT_PERCENT).u8(MERGE_PERCENT);
        file.u64(root.address).u16(root.ownRecords).u64(count);
        return file.seal(start);
    }

    private Subtree subtree(int depth, int first, int count) {
        if (depth == 0) {
            int start = startNode("BTLF");
            for (int i = 0; i < count; i++) {
                records.encode(first + i, file);
            }
            return new Subtree(endNode(start), count, count);
        }
        // One record lies between two children, so a child stands for one more than it holds.
        Subtree[] children = new Subtree[(int) (count / (capacity(depth - 1) + 1)) + 1];
        int[] bounds = new int[children.length + 1];
        bounds[0] = first;
        for (int i = 0; i < children.length; i++) {
            bounds[i + 1] = first + (int) ((count + 1L) * (i + 1) / children.length);
            children[i] = subtree(depth - 1, bounds[i], bounds[i + 1] - bounds[i] - 1);
        }
        int start = startNode("BTIN");
        for (int i = 1; i < children.length; i++) {
            records.encode(bounds[i] - 1, file);
        }
        for (Subtree child : children) {
            file.u64(child.address).number(child.ownRecords, Output.widthOf(capacity(0)));
            if (depth > 1) {
                file.number(child.allRecords, Output.widthOf(capacity(depth - 1)));
            }
        }
        return new Subtree(endNode(start), children.length - 1, count);
    }

    /** The most records in a subtree. Readers derive the widths of a node's counts from it. */
    private long capacity(int depth) {
        if (depth == 0) {
            return (NODE_BYTES - NODE_OVERHEAD_BYTES) / recordBytes;
        }
        long below = capacity(depth - 1);
        int pointerBytes = Long.BYTES + Output.widthOf(capacity(0)) + (depth > 1 ? Output.widthOf(below) : 0);
        long own = (NODE_BYTES - NODE_OVERHEAD_BYTES - pointerBytes) / (recordBytes + pointerBytes);
        return (own + 1) * below + own;
    }

    private int startNode(String signature) {
        int start = file.size();
        file.ascii(signature).u8(0).u8(type);
        return start;
    }

    private long endNode(int start) {
        long address = file.seal(start);
        file.skip(NODE_BYTES - (file.size() - start));
        return address;
    }
}
