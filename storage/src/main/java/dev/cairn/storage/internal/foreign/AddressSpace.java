package dev.cairn.storage.internal.foreign;

import dev.cairn.storage.internal.hdf5.Lookup3;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The bytes of an HDF5 file by its own addresses, with a bounded cache of the metadata that passed its checks. */
final class AddressSpace {
    static final int CHECKSUM_BYTES = 4;

    private static final int MAX_BLOCK_BYTES = 64 << 20;
    private static final int CACHE_BYTES = 4 << 20;
    private static final int ENTRY_BYTES = 128;
    private static final long BASE_ALLOWANCE = 64 << 20;
    private static final int ALLOWANCE_PER_FILE_BYTE = 8;

    private record Key(String kind, long address, long length) {}

    private final OpenFile file;
    private final long base;
    private final long end;
    final Cursor.Widths widths;
    private final Map<Key, Object> cache = new LinkedHashMap<>(16, 0.75f, true);
    private long cached;
    private long spent;
    private boolean closed;

    /** Addresses count from {@code base}, the end of the user block, and stay below {@code end}. */
    AddressSpace(OpenFile file, long base, long end, Cursor.Widths widths) {
        this.file = file;
        this.base = base;
        this.end = end;
        this.widths = widths;
    }

    /** Runs one call of the user's, with a fresh allowance for {@link #spend}. */
    <T> T call(String object, Supplier<T> work) {
        if (closed) {
            throw new IllegalStateException(file.path() + " is closed");
        }
        renewAllowance();
        return Refusal.naming(file.path(), object, work);
    }

    void renewAllowance() {
        spent = 0;
    }

    /** Counts bytes read or built, so that structures which share their parts cannot make a small file endless. */
    void spend(long bytes) {
        spent = Math.addExact(spent, bytes);
        if ((spent - BASE_ALLOWANCE) / ALLOWANCE_PER_FILE_BYTE > end) {
            throw Refusal.limit("its metadata unfolds to more than 64 MiB and 8 times the size of the file;"
                    + " copy what you need into a new file with h5copy");
        }
    }

    void checkRange(long address, long length) {
        if (address < 0 || length < 0 || length > end - address) {
            throw Refusal.damaged(length + " bytes at the address " + address + " lie outside the file");
        }
    }

    void read(long address, ByteBuffer into) {
        checkRange(address, into.remaining());
        if (!file.read(into, base + address)) {
            throw Refusal.unusable("the file was truncated after it was opened; use a whole copy");
        }
    }

    byte[] bytes(long address, long length) {
        checkRange(address, length);
        if (length > MAX_BLOCK_BYTES) {
            throw Refusal.limit("a block of its metadata has " + length + " bytes, and the limit is 64 MiB;"
                    + " unless the file is damaged, store large values as datasets");
        }
        spend(length);
        byte[] bytes = new byte[(int) length];
        read(address, ByteBuffer.wrap(bytes));
        return bytes;
    }

    Cursor at(long address, long length) {
        return new Cursor(bytes(address, length), widths);
    }

    /** The start of a structure whose length is not known yet. */
    Cursor atMost(long address, long length) {
        checkRange(address, 1);
        return at(address, Math.min(length, end - address));
    }

    /** What lies between the signature of a block and the checksum that follows its {@code length} bytes. */
    Cursor sealed(String signature, long address, long length) {
        byte[] bytes = cached(signature, address, length, byte[].class, () -> {
            byte[] block = bytes(address, Math.addExact(length, CHECKSUM_BYTES));
            long stored = new Cursor(block, widths).skip(length).u32();
            checkSum(block, (int) length, stored, address);
            return block;
        });
        return new Cursor(bytes, widths).take(length).expect(signature);
    }

    /** The {@code length} bytes of such a block after a prefix, which includes the signature. */
    Cursor body(String signature, long address, int prefix, long length) {
        return sealed(signature, address, prefix + length).skip(prefix - signature.length());
    }

    static void checkSum(byte[] block, int length, long stored, long address) {
        if (Lookup3.hash(block, 0, length) != (int) stored) {
            throw Refusal.damaged("the metadata at the address " + address + " fails its checksum");
        }
    }

    <T> T cached(String kind, long address, long length, Class<T> type, Supplier<T> load) {
        Key key = new Key(kind, address, length);
        Object value = cache.get(key);
        if (value == null) {
            value = load.get();
            for (Iterator<Key> oldest = cache.keySet().iterator(); cached > CACHE_BYTES; oldest.remove()) {
                cached -= oldest.next().length() + ENTRY_BYTES;
            }
            cache.put(key, value);
            cached += length + ENTRY_BYTES;
        }
        return type.cast(value);
    }

    void close() {
        closed = true;
        cache.clear();
        file.abandon();
    }
}
