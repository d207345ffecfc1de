package dev.cairn.storage.internal.io;

import dev.cairn.api.io.ForwardingFile;
import dev.cairn.api.io.StorageFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * A file that is open for reading, whose long aligned reads bypass the page cache where the system can. They then cost no copy,
 * fetch nothing beyond their end, and do not confuse the system's read-ahead when several are in flight.
 */
public final class LocalReadFile extends ForwardingFile {
    /** Of the offset, the length and the memory of such a read. */
    public static final int ALIGNMENT = 4096;

    public static final int MIN_DIRECT_BYTES = 512 << 10;

    private final Path path;
    private final Object fileKey;
    private @Nullable StorageFile direct;
    private volatile boolean refused;

    /** {@code fileKey} is that of the path before {@code cached} was opened. */
    LocalReadFile(StorageFile cached, Path path, Object fileKey) {
        super(cached);
        this.path = path;
        this.fileKey = fileKey;
    }

    @Override
    public int read(ByteBuffer into, long offset) throws IOException {
        if (!refused && into.remaining() >= MIN_DIRECT_BYTES && isAligned(into, offset)) {
            try {
                return direct().read(into, offset);
            } catch (IOException | ReflectiveOperationException | UnsupportedOperationException e) {
                // If the fault is the file's, the plain read reports it.
                refused = true;
            }
        }
        return super.read(into, offset);
    }

    private static boolean isAligned(ByteBuffer into, long offset) {
        return into.isDirect()
                && (offset | into.remaining()) % ALIGNMENT == 0
                && into.alignmentOffset(into.position(), ALIGNMENT) == 0;
    }

    private synchronized StorageFile direct() throws IOException, ReflectiveOperationException {
        if (direct == null) {
            // A runtime image may lack the module jdk.unsupported.
            Object option = Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
            StorageFile opened = LocalFile.open(path, StandardOpenOption.READ, (OpenOption) option);
            if (!fileKey.equals(LocalStorage.keyOf(path))) {
                opened.close();
                throw new IOException("The name now means another file");
            }
            direct = opened;
        }
        return direct;
    }

    @Override
    public synchronized void close() throws IOException {
        refused = true;
        try {
            super.close();
        } finally {
            if (direct != null) {
                direct.close();
            }
        }
    }
}
