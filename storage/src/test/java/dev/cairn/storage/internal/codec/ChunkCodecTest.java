package dev.cairn.storage.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Compression;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every width and length, in both codecs. */
class ChunkCodecTest {
    private static ByteBuffer direct(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static ByteBuffer noise(int bytes) {
        byte[] noise = new byte[bytes];
        new Random(bytes).nextBytes(noise);
        return direct(bytes).put(0, noise);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 8})
    void theShuffleGathersTheBytesOfOnePlace(int width) {
        for (int count = 0; count < 40; count++) {
            ByteBuffer cells = noise(count * width);
            ByteBuffer expected = direct(count * width);
            for (int at = 0; at < count * width; at++) {
                expected.put(at, cells.get(at % count * width + at / count));
            }
            ByteBuffer planes = direct(count * width);
            Shuffle.apply(cells, planes, count, width);
            assertThat(planes).isEqualTo(expected);
            ByteBuffer back = direct(count * width);
            Shuffle.undo(planes, back, count, width);
            assertThat(back).isEqualTo(cells);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"deflate:1", "deflate:9", "zstd:1", "zstd:12"})
    void noiseFitsTheBoundAndOnlyTheWholeOfItExpands(String codec) {
        Compression how = Compression.of(codec);
        for (int bytes : new int[] {8, 4096, 100_008, 4 << 20}) {
            ByteBuffer cells = noise(bytes);
            ByteBuffer stored = direct(ChunkCodec.bound(bytes));
            int length = ChunkCodec.compress(how, 8, cells, direct(bytes), stored);
            ByteBuffer back = direct(bytes);
            assertThat(ChunkCodec.expand(how, 8, stored.slice(0, length), direct(bytes), back))
                    .isTrue();
            assertThat(back).isEqualTo(cells);
            assertThat(ChunkCodec.expand(how, 8, stored.slice(0, length - 1), direct(bytes), back))
                    .isFalse();
            for (int other : new int[] {bytes - 8, bytes + 8}) {
                assertThat(ChunkCodec.expand(how, 8, stored.slice(0, length), direct(other), direct(other)))
                        .isFalse();
            }
        }
    }
}
