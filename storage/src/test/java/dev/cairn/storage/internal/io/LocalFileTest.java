package dev.cairn.storage.internal.io;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFileTest {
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
}
