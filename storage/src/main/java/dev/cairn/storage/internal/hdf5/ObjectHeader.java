package dev.cairn.storage.internal.hdf5;

/** A version 2 object header of one chunk, with no time stamps. Nothing else is appended to the file until it ends. */
final class ObjectHeader {
    static final int MAX_MESSAGE_BYTES = 0xffff;

    private static final int VERSION = 2;
    private static final int FOUR_BYTE_CHUNK_SIZE = 2;
    private static final int PREFIX_BYTES = 10;
    private static final int MESSAGE_PREFIX_BYTES = 4;

    private final Output file;
    private final int start;
    private int messageStart = -1;

    ObjectHeader(Output file) {
        this.file = file;
        this.start = file.size();
        file.ascii("OHDR").u8(VERSION).u8(FOUR_BYTE_CHUNK_SIZE).skip(4);
    }

    /** Starts a message, and returns where to append its body. */
    Output message(int type) {
        endMessage();
        messageStart = file.size();
        return file.u32(type); // its size and flags are zero so far
    }

    /** Returns the header's address. jHDF overlooks a last message whose body is under 4 bytes. */
    long end() {
        endMessage();
        file.set(start + PREFIX_BYTES - 4, file.size() - start - PREFIX_BYTES, 4);
        return file.seal(start);
    }

    private void endMessage() {
        if (messageStart < 0) {
            return;
        }
        int bytes = file.size() - messageStart - MESSAGE_PREFIX_BYTES;
        if (bytes > MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("An HDF5 header message cannot hold " + bytes + " bytes");
        }
        file.set(messageStart + 1, bytes, 2);
    }
}
