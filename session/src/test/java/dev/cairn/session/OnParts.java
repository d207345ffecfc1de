package dev.cairn.session;

import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.testkit.Judges;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A base for tests of checkpoints in parts. */
abstract class OnParts extends OnThreads {
    /** Commits these steps in one session, and returns the reports. */
    List<CommitReport> commitSteps(int ranks, long... steps) {
        List<CommitReport> reports = new ArrayList<>();
        on(ranks, (session, rank) -> {
            List<Cube> cubes = Cube.scattered(rank, ranks);
            cubes.forEach(session::persist);
            session.load();
            for (long step : steps) {
                cubes.forEach(cube -> cube.at(step));
                CommitReport report = commit(session);
                if (rank == 0) {
                    reports.add(report);
                }
            }
        });
        return reports;
    }

    void assertLoads(int ranks, long step) {
        on(ranks, (session, rank) -> {
            Cube cube = new Cube(Block.split(Cube.SHAPE, ranks, rank));
            load(session, cube);
            cube.assertIsAt(step);
        });
    }

    static void assertHolds(CheckpointReader opened, long step) {
        try (CheckpointReader reader = opened) {
            reader.verify();
            Cube cube = new Cube(Block.split(Cube.SHAPE, 1, 0));
            reader.read("cube/heat", cube.block, cube.heat);
            reader.read("cube/material", cube.block, cube.material);
            cube.step = (Long) reader.attributes("cube").get("step");
            cube.assertIsAt(step);
        }
    }

    static void assertH5pySees(Path top, long step) {
        Judges.h5py("""
            import sys, h5py, numpy as np
            file, cells = h5py.File(sys.argv[1]), np.arange(48 * 50 * 52).reshape(48, 50, 52)
            assert np.array_equal(file['cube/heat'], cells + 1e6 * int(sys.argv[2]))
            assert np.array_equal(file['cube/material'][5:40, 7, ::3], cells[5:40, 7, ::3])
            """, top, step);
    }

    static Path folderOf(Checkpoint checkpoint) {
        String stem = checkpoint.path().getFileName().toString().replace(".h5", ".parts-");
        return Stream.of(checkpoint.path().getParent().toFile().listFiles())
                .map(File::toPath)
                .filter(file -> file.getFileName().toString().startsWith(stem))
                .findFirst()
                .orElseThrow();
    }

    static List<Path> partsOf(Checkpoint checkpoint) {
        return Stream.of(folderOf(checkpoint).toFile().listFiles())
                .map(File::toPath)
                .sorted()
                .toList();
    }

    /** The names in the directory, without the ids in those of folders. */
    List<String> entries() {
        return files().stream()
                .map(name -> name.replaceFirst("parts-[0-9a-f]{8}$", "parts"))
                .toList();
    }

    static void flipABit(Path file, long at) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[(int) at] ^= 1;
        Files.write(file, bytes);
    }
}
