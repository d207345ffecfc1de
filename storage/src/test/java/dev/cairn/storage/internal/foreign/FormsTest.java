package dev.cairn.storage.internal.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Compression;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Numeric datasets in every form read as h5py reads them. */
class FormsTest {
    @TempDir
    Path directory;

    @Test
    void asHdf5OfDebianWritesThem() throws IOException {
        checkAll(Judges.h5py(Judged.script("forms"), directory));
    }

    @Test
    void asTheNewestHdf5AndNetcdfWriteThem() throws IOException {
        checkAll(Judges.conda(Judged.script("forms", "netcdf"), directory));

        try (ForeignFile file = Judged.open(directory.resolve("zstd.h5"))) {
            assertThat(file.array("/high").compression()).isEqualTo(Compression.zstd(19));
            assertThat(file.array("/high").axes()).isEmpty();
        }
        try (ForeignFile file = Judged.open(directory.resolve("ocean.nc"))) {
            assertThat(file.groups()).containsExactly("/deep");
            assertThat(file.array("/deep/heat").axes()).containsExactly("time", "y", "x");
            assertThat(file.array("/deep/heat").compression()).isEqualTo(Compression.deflate(6));
            assertThat(file.array("/x").axes()).containsExactly("x");
            assertThat(file.array("/x").compression()).isEqualTo(Compression.NONE);
            assertThat(file.attributes("/deep/heat")).containsEntry("units", new Value.Text("K"));
            assertThat(file.attributes("/"))
                    .containsEntry("title", new Value.Text("Ocean"))
                    .containsEntry("authors", new Value.Sequence(List.of(new Value.Text("Å"), new Value.Text("B"))))
                    .containsEntry("steps", new Value.Numbers(ElementType.INT, new byte[] {3, 0, 0, 0}));
        }
        assertThatThrownBy(() -> Judged.open(directory.resolve("classic.nc")))
                .isInstanceOf(DamagedCheckpointException.class)
                .hasMessageContaining("nccopy");
    }

    /** Tries the reader on any folder of HDF5 files, and prints what it refused. */
    @Test
    @EnabledIfSystemProperty(named = "cairn.samples", matches = ".+")
    void asTheFilesOfAFolderHoldThem() throws IOException {
        String script = Judged.script() + """
                for entry in os.scandir(sys.argv[2]):
                    if entry.is_file() and h5py.is_hdf5(entry.path):
                        judge(entry.path)
                """;
        List<Judged> all = Judged.parse(directory, Judges.h5py(script, directory, System.getProperty("cairn.samples")));
        assertThat(all).isNotEmpty();
        Judged.byFile(all).forEach((path, datasets) -> {
            try (ForeignFile file = Judged.open(path)) {
                Map<String, String> refused = file.unreadable();
                List<Judged> read = datasets.stream()
                        .filter(each -> !refused.containsKey(each.path()))
                        .toList();
                read.forEach(each -> each.check(file));
                System.out.println(path.getFileName() + ": " + read.size() + " of " + datasets.size() + " datasets");
                refused.forEach((object, reason) -> System.out.println("  " + object + ": " + reason));
                Stream.of(List.of("/"), file.groups(), file.arrays())
                        .flatMap(List::stream)
                        .forEach(object -> file.unreadableAttributes(object)
                                .forEach((name, reason) ->
                                        System.out.println("  " + object + "@" + name + ": " + reason)));
            }
        });
    }

    private void checkAll(String output) throws IOException {
        List<Judged> all = Judged.parse(directory, output);
        assertThat(all).hasSizeGreaterThan(1500);
        Judged.byFile(all).forEach((path, datasets) -> {
            try (ForeignFile file = Judged.open(path)) {
                datasets.forEach(each -> each.check(file));
                assertThat(file.arrays())
                        .isEqualTo(datasets.stream().map(Judged::path).sorted().toList());
            }
        });
    }
}
