package dev.cairn.cli;

import static dev.cairn.cli.Run.cairn;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What other programs put in their files, and Cairn does not. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PlainFilesTest {
    @TempDir
    static Path directory;

    private static Path a;
    private static Path b;

    @BeforeAll
    static void write() {
        b = directory.resolve("b.h5");
        a = Samples.plain(directory.resolve("a.h5"), """
                def beside(name, **options):
                    return h5py.File(sys.argv[1][:-len('a.h5')] + name, 'w', **options)
                with beside('b.h5') as other:
                    for v, file in enumerate((f, other)):
                        file['g/x'] = file['g/y'] = [1.0, 2.0]
                        file['g/y'].make_scale()
                        file['g/x'].dims[0].attach_scale(file['g/y'])
                        file['g'].attrs.update(seed=np.uint64(2**63 + v), half=np.uint64(2**63 * v))
                        big = file.create_dataset('big', (3 << 20,), 'u8', chunks=(4096,))
                        big[0], big[3 << 19], big[-1] = v, 2**63, v
                        file.create_group('lone')
                    f['lone'].attrs['name'] = np.uint64(2**63)
                with beside('chunks.h5') as g: g.create_dataset('x', (1 << 15, 1 << 15), 'i1', chunks=(1, 1))
                with beside('bytes.h5') as g: g.create_dataset('x', (1 << 22, 1 << 22), 'f8', chunks=(4096, 4096))
                with beside('packed.h5') as g:
                    g['t'] = np.array([[0, 2], [4, -1]], 'i2')
                    g['t'].attrs.update(scale_factor=[0.5], add_offset=273.0, _FillValue=np.array([-1], 'i2'))
                with beside('real.h5', userblock_size=1024) as g: g['t'] = [[273, 274], [275, np.nan]]
                with open(sys.argv[1][:-len('a.h5')] + 'real.h5', 'r+b') as g: g.write(b'{"meta": 1}')
                """);
    }

    @Test
    void unreadableAttributesAreNamedButNotThoseOfDimensionScales() {
        JsonNode diff = cairn("diff", a, b, "--only=g", "--json").exits(3).json();
        assertThat(diff.get("notCompared").fieldNames()).toIterable().containsExactly("/g@half", "/g@seed");
        assertThat(cairn("diff", a, b, "--only=lone").exits(1).out()).contains("name: \"unreadable\" vs absent");
        assertThat(cairn("show", a, "g").exits(0).out()).contains("/g@seed: ").doesNotContain("_LIST");
    }

    @Test
    void differencesCountBeforeAndAfterARefusedCell() {
        JsonNode diff = cairn("diff", a, b, "--only=big", "--json").exits(1).json();
        assertThat(diff.at("/differences/0/count").asLong()).isEqualTo(2);
        assertThat(diff.get("notCompared").fieldNames()).toIterable().containsExactly("/big");
    }

    @Test
    void verifyRefusesAVastArrayThatIsNotStored() {
        for (String name : new String[] {"chunks.h5", "bytes.h5"}) {
            assertThat(cairn("verify", "--unchecked", directory.resolve(name)).refusal(3))
                    .contains("/x", "nearly all unwritten");
        }
    }

    @Test
    void packedIntegersAreDrawnAsTheirValuesAndAUserBlockIsNoTrace() throws IOException {
        assertThat(plot("packed")).hasSameBinaryContentAs(plot("real"));
    }

    /** Under one name, as that is part of the picture. */
    private static Path plot(String name) throws IOException {
        Path own = Files.createDirectory(directory.resolve(name));
        Path file = Files.copy(directory.resolve(name + ".h5"), own.resolve("data.h5"));
        cairn("plot", file, "--size=400x300", "-o", own.resolve("data.png")).exits(0);
        return own.resolve("data.png");
    }
}
