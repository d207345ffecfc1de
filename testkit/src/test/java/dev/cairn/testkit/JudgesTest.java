package dev.cairn.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

class JudgesTest {
    @Test
    void h5dumpShowsWhatH5pyWrote(@TempDir Path folder) {
        Path file = folder.resolve("a b.h5");
        String printed = Judges.h5py("""
                import sys, h5py
                with h5py.File(sys.argv[1], "w") as f:
                    f["x"] = [int(sys.argv[2]), 8]
                print("größe 温度")
                """, file, 7);

        assertThat(printed).isEqualTo("größe 温度\n");
        assertThat(Judges.h5dump("-d", "/x", file)).contains("(0): 7, 8");
    }

    @Test
    void aFailingScriptFailsWithItsError() {
        Judges.h5py("pass");

        assertThatThrownBy(() -> Judges.h5py("raise ValueError('wrong cell')"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("ValueError: wrong cell");
    }

    @Test
    void aMissingToolSkipsUnlessRequired() {
        assertThatThrownBy(() -> Needs.check(false, "a tool", false))
                .isInstanceOf(TestAbortedException.class)
                .hasMessageContaining("needs a tool");
        assertThatThrownBy(() -> Needs.check(false, "a tool", true)).isInstanceOf(AssertionError.class);
    }
}
