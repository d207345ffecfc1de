package dev.cairn.storage.internal.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.CairnException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.api.io.ForwardingFile;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flipped bits, truncation and failing reads, made by a layer over small files. */
class DamageTest {
    private static final int FLIPS = 2500;

    @TempDir
    static Path directory;

    private static Map<Path, List<Judged>> judged = Map.of();

    /** Serves a file from memory, in short reads. */
    private static final class Faulty extends ForwardingStorage {
        byte[] bytes;
        boolean fails;
        int open;

        Faulty(Path file) throws IOException {
            super(new LocalStorage());
            bytes = Files.readAllBytes(file);
        }

        @Override
        protected StorageFile wrap(Path path, StorageFile file) {
            open++;
            return new ForwardingFile(file) {
                @Override
                public int read(ByteBuffer into, long offset) throws IOException {
                    if (fails) {
                        throw new IOException("Input/output error");
                    }
                    if (offset >= bytes.length) {
                        return -1;
                    }
                    int count = (int) Math.min(Math.min(61, into.remaining()), bytes.length - offset);
                    into.put(bytes, (int) offset, count);
                    return count;
                }

                @Override
                public long size() {
                    return bytes.length;
                }

                @Override
                public void close() throws IOException {
                    open--;
                    super.close();
                }
            };
        }
    }

    @BeforeAll
    static void makeFiles() throws IOException {
        judged = Judged.byFile(Judged.parse(directory, Judges.h5py(Judged.script("small"), directory)));
    }

    @Test
    void whereAllHasChecksumsAFlippedBitIsNeverMisread() throws IOException {
        Path path = directory.resolve("latest.h5");
        int refused =
                flip(path, file -> Objects.requireNonNull(judged.get(path)).forEach(each -> each.check(file)));
        assertThat(refused).isBetween(FLIPS / 10, FLIPS - 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"earliest.h5", "latest.h5"})
    void aFlippedBitThrowsNothingButCairnsExceptions(String name) throws IOException {
        int refused = flip(directory.resolve(name), file -> {
            file.attributes("/");
            for (String path : file.arrays()) {
                ForeignArray array = file.array(path);
                file.attributes(path);
                array.axes();
                if (Strided.product(array.shape()) > 0) {
                    array.read(
                            0,
                            ByteBuffer.allocate((int) Strided.product(array.tile())
                                    * array.type().bytes()));
                }
            }
        });
        assertThat(refused).isBetween(FLIPS / 20, FLIPS - 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"earliest.h5", "latest.h5"})
    void aTruncatedFileIsRefusedAsThat(String name) throws IOException {
        Path path = directory.resolve(name);
        Faulty storage = new Faulty(path);
        byte[] whole = storage.bytes;
        IntStream.concat(IntStream.range(8, 120), new Random(1).ints(100, 8, whole.length))
                .forEach(length -> {
                    storage.bytes = Arrays.copyOf(whole, length);
                    assertThatThrownBy(() -> ForeignFile.open(storage, path))
                            .isInstanceOf(DamagedCheckpointException.class)
                            .hasMessageContainingAll(name, "truncated");
                });
        assertThat(storage.open).isZero();
    }

    @Test
    void aReadThatFailsLaterNamesTheDatasetAndCanBeRepeated() throws IOException {
        Path path = directory.resolve("earliest.h5");
        Faulty storage = new Faulty(path);
        byte[] whole = storage.bytes;
        try (ForeignFile file = ForeignFile.open(storage, path)) {
            ForeignArray array = file.array("/contiguous");
            storage.fails = true;
            assertThatThrownBy(() -> Judged.readWhole(array))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll("earliest.h5", "/contiguous", "Input/output error");
            storage.fails = false;
            storage.bytes = Arrays.copyOf(whole, 100);
            assertThatThrownBy(() -> Judged.readWhole(array))
                    .isInstanceOf(DamagedCheckpointException.class)
                    .hasMessageContainingAll("earliest.h5", "/contiguous", "truncated");
            storage.bytes = whole;
            Objects.requireNonNull(judged.get(path)).forEach(each -> each.check(file));
        }
    }

    @Test
    void aDamagedChunkIndexSpoilsOnlyTheReadingOfItsArray() throws IOException {
        Path path = directory.resolve("latest.h5");
        Faulty storage = new Faulty(path);
        storage.bytes[new String(storage.bytes, StandardCharsets.ISO_8859_1).indexOf("FADB") + 20] ^= 1;
        try (ForeignFile file = ForeignFile.open(storage, path)) {
            assertThat(file.unreadable()).isEmpty();
            assertThatThrownBy(() -> Judged.readWhole(file.array("/group/0")))
                    .isInstanceOf(DamagedCheckpointException.class)
                    .hasMessageContainingAll("/group/0", "checksum");
            Objects.requireNonNull(judged.get(path)).stream().skip(1).forEach(each -> each.check(file));
        }
    }

    /** Returns how many of the trials were refused. */
    private static int flip(Path path, Consumer<ForeignFile> use) throws IOException {
        Faulty storage = new Faulty(path);
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < FLIPS; trial++) {
            int at = random.nextInt(storage.bytes.length);
            byte bit = (byte) (1 << random.nextInt(8));
            storage.bytes[at] ^= bit;
            try (ForeignFile file = ForeignFile.open(storage, path)) {
                use.accept(file);
            } catch (CairnException e) {
                assertThat(e).hasMessageContaining(path.toString());
                refused++;
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("With the bit " + bit + " of byte " + at + " flipped", e);
            }
            storage.bytes[at] ^= bit;
        }
        assertThat(storage.open).isZero();
        return refused;
    }
}
