package dev.cairn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.examples.common.Run;
import dev.cairn.mpi.Ranks;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import dev.cairn.testkit.Judges;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the examples as {@code examples/run} does, and compares what they wrote. */
final class Examples {
    /** A commit appends particles in rank order, so they are compared in order of position. */
    private static final String READ = """
            import glob, sys, h5py, numpy as np
            def read(directory, which=-1):
                found = {}
                def visit(name, item):
                    if not name.startswith('.cairn') and 'CLASS' not in item.attrs:
                        found.update({name + '@' + key: np.asarray(value) for key, value in item.attrs.items()
                                      if key not in ('units', 'DIMENSION_LIST', 'classes', 'fields')})
                        if isinstance(item, h5py.Dataset):
                            found[name] = item[()]
                with h5py.File(sorted(glob.glob(glob.escape(directory) + '/checkpoint-*.h5'))[which], 'r') as file:
                    file.visititems(visit)
                if 'patch/electrons/position' in found:
                    order = np.lexsort((found['patch/electrons/velocity'], found['patch/electrons/position']))
                    for name in 'patch/electrons/position', 'patch/electrons/velocity':
                        found[name] = found[name][order]
                return found
            first, last = read(sys.argv[1], 0), read(sys.argv[1])
            """;

    private Examples() {}

    static JobResult run(Engine engine, int ranks, String example, Path out, Object... options) {
        return job(engine, ranks, example, out, options).run();
    }

    static Job job(Engine engine, int ranks, String example, Path out, Object... options) {
        String name = switch (engine) {
            case THREADS -> "threads";
            case MPJ_MULTICORE -> "mpj";
            case MPJ_PROCESSES -> "mpj-processes";
            case MPI -> "mpi";
        };
        return Job.of(engine, ranks, RankMain.class)
                .arguments(example, "--engine", name, "--ranks", ranks, "--out", out)
                .arguments(options);
    }

    /** Runs on threads of the test's own JVM, which is quicker. */
    static void runHere(int ranks, String example, Path out, int size, int steps, String... more) {
        Stream<String> words = Stream.of(example, "--out=" + out, "--size=" + size, "--steps=" + steps, "--keep=100");
        Options options = Options.parse(Stream.concat(words, Stream.of(more)).toArray(String[]::new));
        Run run = options.toRun();
        Ranks.threads(ranks, world -> options.example.solve(world, run));
    }

    /** The newest checkpoints hold the same bits, and the named datasets have changed since the unbroken run's first. */
    static void assertSameResult(Path unbroken, Path resumed, String... changing) {
        String differences = Judges.h5py(READ + """
                other = read(sys.argv[2])
                print([name for name in last.keys() | other.keys()
                       if last[name].shape != other[name].shape or last[name].tobytes() != other[name].tobytes()],
                      [name for name in sys.argv[3].split() if np.array_equal(first[name], last[name])])
                """, unbroken, resumed, String.join(" ", changing));
        assertThat(differences.strip())
                .as("what differs, and what never changed")
                .isEqualTo("[] []");
    }

    /** Runs Python assertions on the {@code first} and the {@code last} checkpoint of a directory. */
    static void judge(Path directory, String assertions) {
        Judges.h5py(READ + assertions, directory);
    }
}
