package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.geometry.Strided;
import org.jspecify.annotations.Nullable;

/**
 * The list of chunks of a dataset with one unlimited axis. The first entries are in an index block. The rest are in
 * data blocks, by levels, each of which holds twice as many as the one before. The index block points to the data
 * blocks of the first levels, and to one secondary block for each further level.
 */
final class ExtensibleArray {
    private final AddressSpace source;
    private final int addressBytes;
    private final int entryBytes;
    private final int indexBits;
    private final int directEntries;
    private final int smallestBlock;
    private final int fewestPointers;
    private final long perPage;
    private final long indexBlock;

    /** What comes before the body of a secondary block or a data block. */
    private final int prefix;

    ExtensibleArray(AddressSpace source, long address) {
        this.source = source;
        addressBytes = source.widths.address();
        long statistics = 6L * source.widths.length();
        Cursor in = source.sealed("EAHD", address, 12 + statistics + addressBytes);
        in.version(0, 0, "chunk index");
        entryBytes = in.skip(1).u8();
        indexBits = in.u8();
        directEntries = in.u8();
        smallestBlock = in.u8();
        fewestPointers = in.u8();
        perPage = 1L << Math.min(in.u8(), 32);
        indexBlock = in.skip(statistics).address();
        prefix = 6 + addressBytes + (indexBits + 7) / 8;
        Refusal.damagedUnless(
                Integer.bitCount(smallestBlock) == 1 && Integer.bitCount(fewestPointers) == 1 && indexBits <= 64,
                "its chunk index has no shape");
    }

    /** The entry, or null if its block or page was never written. */
    @Nullable
    Cursor entry(long index) {
        if (indexBlock == Cursor.UNDEFINED) {
            return null;
        }
        int levels = 1 + indexBits - Cursor.log2(smallestBlock);
        int nearLevels = 2 * Cursor.log2(fewestPointers);
        long nearBlocks = 2L * (fewestPointers - 1);
        long directBytes = (long) directEntries * entryBytes;
        long pointerBytes = (nearBlocks + levels - nearLevels) * addressBytes;
        Cursor in = source.body("EAIB", indexBlock, 6 + addressBytes, directBytes + pointerBytes);
        if (index < directEntries) {
            return in.skip(index * entryBytes).take(entryBytes);
        }
        in.skip(directBytes);
        int level = Cursor.log2((index - directEntries) / smallestBlock + 1);
        if (level >= levels) {
            return null;
        }
        long inLevel = index - directEntries - ((1L << level) - 1) * smallestBlock;
        long perBlock = (long) smallestBlock << ((level + 1) / 2);
        long block = inLevel / perBlock;
        long inBlock = inLevel % perBlock;
        if (level < nearLevels) {
            for (int before = 0; before < level; before++) {
                in.skip(blocksOf(before) * addressBytes);
            }
            return inDataBlock(in.skip(block * addressBytes).address(), perBlock, inBlock);
        }
        long secondary =
                in.skip((nearBlocks + level - nearLevels) * addressBytes).address();
        if (secondary == Cursor.UNDEFINED) {
            return null;
        }
        long pages = perBlock > perPage ? perBlock / perPage : 0;
        long bitmapBytes = blocksOf(level) * Strided.ceilDiv(pages, Byte.SIZE);
        Cursor pointers = source.body("EASB", secondary, prefix, bitmapBytes + blocksOf(level) * addressBytes);
        Cursor written = pointers.take(bitmapBytes);
        return pages == 0 || FixedArray.isSet(written, block * pages + inBlock / perPage)
                ? inDataBlock(pointers.skip(block * addressBytes).address(), perBlock, inBlock)
                : null;
    }

    private @Nullable Cursor inDataBlock(long address, long count, long index) {
        if (address == Cursor.UNDEFINED) {
            return null;
        }
        if (count <= perPage) {
            return source.body("EADB", address, prefix, count * entryBytes)
                    .skip(index * entryBytes)
                    .take(entryBytes);
        }
        long firstPage = address + source.body("EADB", address, prefix, 0).position() + AddressSpace.CHECKSUM_BYTES;
        return FixedArray.inPages(source, firstPage, count, perPage, entryBytes, index);
    }

    private static long blocksOf(int level) {
        return 1L << (level / 2);
    }
}
