package dev.cairn.storage.internal.foreign;

import dev.cairn.storage.internal.hdf5.Superblock;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** What the superblock says: how to read addresses, and where the root group is. */
record FileStart(AddressSpace source, long root) {
    private static final String SIGNATURE = "\211HDF\r\n\032\n";
    private static final int SIGNATURE_BYTES = SIGNATURE.length();
    private static final int SMALLEST_USER_BLOCK = 512;
    private static final int LONGEST_SUPERBLOCK = 100;
    private static final int OPEN_FOR_WRITING = 0b101;

    static FileStart of(OpenFile file) {
        long size = file.size();
        if (size == 0) {
            throw Refusal.unusable("the file is empty; check that its writer, or its copy, finished");
        }
        for (long base = 0; base >= 0 && base < size; base = Math.max(SMALLEST_USER_BLOCK, 2 * base)) {
            byte[] bytes = new byte[(int) Math.min(LONGEST_SUPERBLOCK, size - base)];
            if (!file.read(ByteBuffer.wrap(bytes), base)) {
                break;
            }
            String start = new String(bytes, StandardCharsets.ISO_8859_1);
            if (start.startsWith(SIGNATURE)) {
                // From version 2 on, the superblock is so short that a whole file may be shorter than an older one.
                boolean isShort = bytes.length > SIGNATURE_BYTES && bytes[SIGNATURE_BYTES] >= 2;
                if (bytes.length < (isShort ? Superblock.BYTES : LONGEST_SUPERBLOCK)) {
                    throw truncated("it ends in its superblock");
                }
                return parse(file, bytes, base, size);
            }
            if (base == 0 && start.matches("(?s)CDF[\1\2\5].*")) {
                throw Refusal.unusable(
                        "it is not an HDF5 file but classic netCDF; convert it with nccopy -k netCDF-4 IN OUT");
            }
        }
        throw Refusal.unusable("it is not an HDF5 file; check the path");
    }

    private static FileStart parse(OpenFile file, byte[] bytes, long base, long size) {
        Cursor first = new Cursor(bytes, new Cursor.Widths(8, 8)).skip(SIGNATURE_BYTES);
        int version = first.version(0, 3, "superblock");
        first.skip(version < 2 ? 4 : 0);
        Cursor.Widths widths = new Cursor.Widths(width(first.u8()), width(first.u8()));
        Cursor in = new Cursor(bytes, widths).skip(first.position());
        int flags = in.u8();
        in.skip(version == 0 ? 8 : version == 1 ? 12 : 0);
        long statedBase = in.address();
        long extension = in.address();
        // The stated end counts the user block as it was then; one may have been put in front since.
        long end = Math.subtractExact(in.address(), statedBase);
        if (version < 2 && in.address() != Cursor.UNDEFINED) {
            throw Refusal.unsupported("it is damaged, or one part of a family of files; join those with h5repart");
        }
        long root = in.skip(version < 2 ? widths.length() : 0).address();
        if (version >= 2) {
            AddressSpace.checkSum(bytes, in.position(), in.u32(), 0);
        }
        if (version == 3 && (flags & OPEN_FOR_WRITING) != 0) {
            throw Refusal.unusable("its writer has not closed it; wait for that, or after a crash run h5clear -s FILE");
        }
        Refusal.damagedUnless(statedBase >= 0 && end > 0, "its superblock gives it no length");
        if (end > size - base) {
            throw truncated("it has " + size + " of " + Math.addExact(base, end) + " bytes");
        }
        AddressSpace source = new AddressSpace(file, base, end, widths);
        if (version >= 2
                && extension != Cursor.UNDEFINED
                && new Messages(source, extension).has(Messages.CACHE_IMAGE)) {
            throw Refusal.unsupported("its metadata is in a cache image; remove that with h5clear -m FILE");
        }
        return new FileStart(source, root);
    }

    private static int width(int bytes) {
        Refusal.damagedUnless(bytes == 2 || bytes == 4 || bytes == 8, "its addresses are not of 2, 4 or 8 bytes");
        return bytes;
    }

    private static Refusal truncated(String finding) {
        return Refusal.unusable("the file is truncated (" + finding + "); use a whole copy");
    }
}
