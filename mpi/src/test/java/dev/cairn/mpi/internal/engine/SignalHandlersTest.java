package dev.cairn.mpi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.Needs;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignalHandlersTest {
    public static final class Start {
        static int[] nothing;

        public static void main(String[] args) {
            NativeMpi mpi = NativeMpi.load();
            report("load", mpi);
            mpi.start();
            report("start", mpi);
        }

        private static void report(String after, NativeMpi mpi) {
            try {
                System.out.println(nothing.length);
            } catch (NullPointerException survived) {
                int held = mpi.library.getFunction("signals_held").invokeInt(new Object[0]);
                System.out.println("after the " + after + " the library holds " + held);
            }
        }
    }

    @Test
    void theJvmKeepsItsSignalsFromALibraryThatTakesThem(@TempDir Path folder) throws Exception {
        Path gcc = Needs.program("gcc", "gcc");
        Path source = Files.writeString(folder.resolve("mpi.c"), mock());
        Path library = folder.resolve("libmpi.so.12");
        Process compiler = new ProcessBuilder(
                        gcc.toString(), "-shared", "-fPIC", "-o", library.toString(), source.toString())
                .inheritIO()
                .start();
        assertThat(compiler.waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(compiler.exitValue()).isZero();

        assertThat(Job.of(Engine.THREADS, 1, Start.class)
                        .jvmOptions("-Dcairn.mpi.library=" + library)
                        .run()
                        .successfulOutput())
                .contains("after the load the library holds 0", "after the start the library holds 0");
    }

    /** The mock, with a stub for each other function that Cairn binds. */
    private static String mock() throws Exception {
        StringBuilder source = new StringBuilder();
        try (InputStream in = SignalHandlersTest.class.getResourceAsStream("greedy-mpi.c")) {
            source.append(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        }
        Stream.of(MpiCalls.class.getDeclaredMethods())
                .filter(method -> Modifier.isNative(method.getModifiers()))
                .map(method -> MpiCalls.C_NAMES.getFunctionName(null, method))
                .filter(name -> source.indexOf(name + "(") < 0)
                .forEach(name -> source.append("int " + name + "(void) { return 1; }\n"));
        return source.toString();
    }
}
