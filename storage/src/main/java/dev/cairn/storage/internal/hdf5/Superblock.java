package dev.cairn.storage.internal.hdf5;

/** The first bytes of a file: a version 2 superblock, with 8-byte addresses and lengths and no extension. */
public final class Superblock {
    public static final int BYTES = 48;

    private static final int VERSION = 2;

    private Superblock() {}

    public static byte[] encode(long rootAddress, long endOfFile) {
        Output out = new Output(0, 2 * BYTES);
        out.u8(0x89).ascii("HDF\r\n\032\n").u8(VERSION);
        out.u8(Long.BYTES).u8(Long.BYTES); // the widths of addresses and lengths
        out.u8(0).u64(0).u64(Output.UNDEFINED); // consistency flags, base address, extension
        out.u64(endOfFile).u64(rootAddress).seal(0);
        return out.toArray();
    }
}
