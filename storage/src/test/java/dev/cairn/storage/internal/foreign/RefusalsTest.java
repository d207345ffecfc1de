package dev.cairn.storage.internal.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.LimitException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be read is refused with its cause, and spoils nothing else. */
class RefusalsTest {
    @TempDir
    static Path directory;

    @BeforeAll
    static void makeFiles() {
        Judges.h5py(Judged.script("refused"), directory);
    }

    @ParameterizedTest
    @CsvSource({
        "/text, strings",
        "/fixed text, strings",
        "/complex, compounds",
        "/long double, long double",
        "/12 bits, 12 bits",
        "/null, null dataspace",
        "/ragged, variable length",
        "/scaled, scale-offset",
        "/external, external storage",
        "/virtual, virtual dataset",
        "/elsewhere, another file",
        "/dangling, where there is nothing",
        "/ping, circle",
        "/group/up, links back"
    })
    void anUnsupportedObjectHasItsReason(String path, String reason) {
        for (String name : List.of("earliest.h5", "latest.h5")) {
            try (ForeignFile file = Judged.open(directory.resolve(name))) {
                assertThat(file.unreadable().get(path)).contains(reason);
                assertThatThrownBy(() -> file.array(path))
                        .isInstanceOf(SchemaException.class)
                        .hasMessageContainingAll(name, path, reason);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"earliest.h5", "latest.h5"})
    void theRestOfTheFileIsRead(String name) {
        try (ForeignFile file = Judged.open(directory.resolve(name))) {
            assertThat(file.groups()).containsExactly("/alias", "/group");
            assertThat(file.arrays())
                    .containsExactly("/alias/good", "/group/good", "/hard", "/huge uint64", "/soft", "/sparse");
            assertThat(Judged.readWhole(file.array("/soft")).array()).containsExactly(0, 1, 2, 3);
            assertThat(file.attributes("/text")).isEqualTo(Map.of("note", new Value.Text("kept")));
            ForeignArray sparse = file.array("/sparse");
            ByteBuffer tile = ByteBuffer.allocateDirect((int) Strided.product(sparse.tile()));
            sparse.read((1L << 50) / tile.limit() - 1, tile);
            assertThat(tile.get(tile.limit() - 1)).isEqualTo((byte) 5);

            assertThatThrownBy(() -> Judged.readWhole(file.array("/huge uint64")))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContainingAll("/huge uint64", "9223372036854775808");
            assertThatThrownBy(() -> file.array("/elsewhere/values")).hasMessageContaining("another file");
            assertThatThrownBy(() -> file.array("/group")).hasMessageContaining("is a group");
            assertThatThrownBy(() -> file.attributes("/group/absent")).isInstanceOf(SchemaException.class);
            assertThatThrownBy(() -> file.array("/vast")).isInstanceOf(LimitException.class);
            assertThatThrownBy(() -> file.array("/vast chunks")).isInstanceOf(LimitException.class);
        }
    }

    @Test
    void linksThatDoubleThePathsAtEachLevelEnd() {
        try (ForeignFile file = Judged.open(directory.resolve("doubling.h5"))) {
            assertThat(file.arrays()).contains("/0" + "/a".repeat(25) + "/leaf");
            assertThatThrownBy(() -> file.array("/0" + "/b".repeat(25) + "/leaf"))
                    .isInstanceOf(LimitException.class);
            assertThatThrownBy(() -> file.attributes("/d".repeat(40))).isInstanceOf(LimitException.class);
        }
    }

    @Test
    void axesAreNamedByLabelsAndScales() {
        try (ForeignFile file = Judged.open(directory.resolve("axes.h5"))) {
            assertThat(file.array("/field").axes()).containsExactly("level", "", "x");
        }
    }

    @Test
    void aFileThatIsNotWholeHdf5HasOnePlainLine() throws IOException {
        Files.write(directory.resolve("empty"), new byte[0]);
        Files.writeString(directory.resolve("notes"), "1 2 3\n".repeat(1000));
        Map.of("empty", "is empty", "notes", "not an HDF5 file", "crashed.h5", "h5clear")
                .forEach((name, cause) -> assertThatThrownBy(() -> Judged.open(directory.resolve(name)))
                        .isInstanceOf(DamagedCheckpointException.class)
                        .hasMessageContainingAll(name, cause)
                        .hasMessageNotContaining("\n"));
        assertThatThrownBy(() -> Judged.open(directory.resolve("absent"))).isInstanceOf(StorageException.class);
    }
}
