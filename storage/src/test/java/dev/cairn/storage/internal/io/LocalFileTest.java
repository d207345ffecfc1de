package dev.cairn.storage.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.io.StorageFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFileTest {
    @Test
    void anInterruptDisturbsNoOperationAndStaysPending(@TempDir Path directory) throws IOException {
        LocalStorage storage = new LocalStorage();
        ByteBuffer back = ByteBuffer.allocate(8);
        Thread.currentThread().interrupt();
        try (StorageFile file = storage.create(directory.resolve("file"))) {
            file.write(ByteBuffer.allocate(8).putLong(0, 7), 0);
            file.startSync();
            file.sync();
            storage.syncDirectory(directory);
            assertThat(file.read(back, 0)).isEqualTo(8);
            assertThat(file.read(ByteBuffer.allocate(1), file.size())).isEqualTo(-1);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(back.getLong(0)).isEqualTo(7);
    }

    @Test
    void aFileOfAnotherProviderIsRead(@TempDir Path directory) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(directory.resolve("a.zip"), Map.of("create", "true"));
                StorageFile file = new LocalStorage().openToRead(Files.write(zip.getPath("file"), new byte[3]))) {
            assertThat(file.read(ByteBuffer.allocate(8), 1)).isEqualTo(2);
        }
    }

    @Test
    void theFailureOfAnEarlySyncFailsEveryLaterOne(@TempDir Path directory) throws IOException {
        try (LocalFile file = (LocalFile) new LocalStorage().create(directory.resolve("file"))) {
            file.write(ByteBuffer.allocate(8), 0);
            file.startSync();
            file.sync();
            file.startSync(() -> {
                throw new IOException("Input/output error");
            });
            assertThatThrownBy(file::sync).hasMessage("Input/output error");
            assertThatThrownBy(file::startSync).hasMessage("Input/output error");
            assertThatThrownBy(file::sync).hasMessage("Input/output error");
        }
    }

    @Test
    void aLongAlignedReadHasTheFileThatWasOpenedEvenIfItsNameIsTaken(@TempDir Path directory) throws IOException {
        byte[] bytes = new byte[1 << 20];
        new Random(1).nextBytes(bytes);
        Path path = Files.write(directory.resolve("file"), bytes);
        ByteBuffer into = ByteBuffer.allocateDirect(bytes.length + 4096)
                .alignedSlice(4096)
                .limit(bytes.length);

        try (StorageFile early = new LocalStorage().openToRead(path);
                StorageFile late = new LocalStorage().openToRead(path)) {
            assertThat(early.read(into, 0)).isEqualTo(bytes.length);
            assertThat(into.flip()).isEqualTo(ByteBuffer.wrap(bytes));
            Files.move(
                    Files.write(directory.resolve("other"), new byte[bytes.length]),
                    path,
                    StandardCopyOption.REPLACE_EXISTING);

            assertThat(late.read(into, 0)).isEqualTo(bytes.length);
            assertThat(into.flip()).isEqualTo(ByteBuffer.wrap(bytes));
        }
    }
}
