package dev.cairn.cli;

import static dev.cairn.cli.Run.cairn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The command takes a file for what it means, and a directory for its newest checkpoint. */
@Timeout(60)
class MeaningTest {
    @TempDir
    Path directory;

    private Path h5(String name, String statements) {
        Path file = directory.resolve(name);
        Judges.h5py(
                "import sys, h5py, numpy as np\nf = h5py.File(sys.argv[1], 'w')\n" + statements + "\nf.close()", file);
        return file;
    }

    private Path run(String name, int commits) {
        Path run = directory.resolve(name);
        try (Session session = Cairn.builder().directory(run).build().openSession()) {
            for (int step = 1; step <= commits; step++) {
                session.begin();
                session.write("u", Block.split(new long[] {2}, 1, 0), new double[] {0, step});
                session.commit();
            }
        }
        return run;
    }

    @Test
    void diffComparesUnpackedValuesAlongAxesOfOneName() {
        String labels = "\nfor axis, name in enumerate('%s'): f['t'].dims[axis].label = name";
        Path plain = h5("plain.h5", "f['t'] = [[20000.0, np.nan, 1], [2, 3, 4]]" + labels.formatted("yx"));
        Path packed = h5("packed.h5", """
                f['t'] = np.array([[40000, 4], [65535, 6], [2, 9]], 'u2').view('i2')
                f['t'].attrs.update(scale_factor=0.5, _Unsigned='true', _FillValue=np.int16(-1))""" + labels.replace("'%s'", "['Longitude', 'lat']"));

        assertThat(cairn("diff", plain, packed, "--no-attributes").exits(1).out())
                .contains("1 cell differs", "[1, 2]: 4.0 vs 4.5");
    }

    @Test
    void whatCannotBeReadCostsOnlyItself() {
        Path named = h5("named.h5", "f['kind'] = np.dtype('f8')\nf['_nc4_non_coord_t'] = np.ones((2, 2))");
        Path nine = h5("nine.h5", "f['a'] = np.ones((2,) * 9)");

        cairn("verify", "--unchecked", named).exits(0);
        assertThat(cairn("show", named, "--json").json().findValuesAsText("path"))
                .contains("/t")
                .doesNotContain("/_nc4_non_coord_t");
        assertThat(cairn("diff", nine, nine).exits(3).err()).contains("/a was not compared: it has 9 axes");
    }

    @Test
    void aDirectoryIsItsNewestCheckpoint() {
        Path two = run("two", 2);
        Path three = run("three", 3);

        assertThat(cairn("show", three).exits(0).out()).contains("checkpoint-000003.h5");
        assertThat(cairn("diff", two, three).exits(1).out()).contains("checkpoint-000002.h5 with", "2.0 vs 3.0");
        cairn("plot", two, "-o", directory.resolve("u.png")).exits(0);
        assertThat(cairn("show", directory).refusal(3)).contains("no checkpoint");
    }

    @Test
    void aDirectoryOfRunsIsAnEnsemble() throws IOException {
        run("cold", 1);
        Path hot = run("hot/seed-1", 2);

        assertThat(cairn("list", directory).exits(0).out())
                .containsPattern("hot/seed-1 +2 +checkpoint-000002.h5")
                .contains("2 runs");
        assertThat(cairn("list", directory, "--json").json().findValuesAsText("run"))
                .containsExactly("cold", "hot/seed-1");
        Files.writeString(hot.resolve("checkpoint-000002.h5"), "broken");
        assertThat(cairn("list", directory).exits(1).out()).contains("damaged");
    }
}
