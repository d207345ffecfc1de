package dev.cairn.session.faults;

import dev.cairn.api.internal.Decoder;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.ChunkTable;
import dev.cairn.storage.internal.format.FileCatalog;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.Section;
import dev.cairn.storage.internal.format.Shard;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Ways to spoil a checkpoint on a real disk. */
final class Damage {
    private Damage() {}

    static List<ChunkRecord> chunksOf(Path path) {
        List<ChunkRecord> chunks = new ArrayList<>();
        try (CheckpointFile file = CheckpointFile.open(new LocalStorage(), path)) {
            for (Shard shard : FileCatalog.decode(new Decoder(file.catalog()), file.version())
                    .shards()) {
                ChunkTable table = file.chunks(shard);
                IntStream.range(0, table.size()).mapToObj(table::get).forEach(chunks::add);
            }
        }
        return chunks;
    }

    /** Flips a bit in the chunk that lies last in the file, which one rank alone reads. */
    static void lastChunk(Path file) throws IOException {
        flip(file, chunksOf(file).stream().mapToLong(ChunkRecord::offset).max().orElseThrow());
    }

    static void flip(Path file, long address) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[Math.toIntExact(address)] ^= 1;
        Files.write(file, bytes);
    }

    /** Gives the file a sound header of the next format version. */
    static void raiseVersion(Path file) throws IOException {
        int versionAt = 72;
        int checksumAt = 76;
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(versionAt, Header.VERSION + 1).putInt(checksumAt, 0);
        bytes.putInt(checksumAt, Section.checksum(bytes.slice(0, Header.END)));
        Files.write(file, bytes.array());
    }
}
