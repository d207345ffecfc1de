package dev.cairn.storage.internal.hdf5;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Builds a real file: data first, then the object tree. */
final class TestFile {
    final ObjectTree tree = new ObjectTree();
    private final Output data = new Output(Superblock.BYTES, 0);

    static ByteBuffer buffer(long bytes) {
        return ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.LITTLE_ENDIAN);
    }

    long address() {
        return data.address();
    }

    long append(ByteBuffer full) {
        assertThat(full.remaining()).isZero();
        long address = address();
        data.bytes(full.array());
        return address;
    }

    Path write(Path directory) throws IOException {
        ObjectTree.Encoded objects = tree.encode(address());
        byte[] superblock = Superblock.encode(
                objects.rootAddress(), address() + objects.bytes().remaining());
        Path path = directory.resolve("test.h5");
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (ByteBuffer bytes : List.of(ByteBuffer.wrap(superblock), data.toBuffer(), objects.bytes())) {
                while (bytes.hasRemaining()) {
                    channel.write(bytes);
                }
            }
        }
        return path;
    }
}
