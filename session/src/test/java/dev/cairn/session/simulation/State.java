package dev.cairn.session.simulation;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The objects of one rank in one session, with every kind of region, and what a checkpoint of them must hold. */
final class State {
    static final String TAG = "commit";

    private static final String MESH = "/mesh/values";
    private static final String NODES = "/nodes/values";
    private static final String PARTICLES = "/particles/values";
    private static final String PATCHES = "/patch/values";
    private static final String TABLE = "/mesh_settings/table";
    private static final Rows TABLE_ROWS = Rows.of(5);

    @Checkpointed("mesh")
    static final class Mesh {
        @Decomposition
        Block block;

        @FieldArray
        double[] values;
    }

    @Checkpointed("mesh_settings")
    static final class Replicated {
        @Attribute
        int commit;

        @FieldArray
        long[] table;

        @PreCommit
        void beforeCommit() {
            inCallback("@PreCommit");
        }

        @PostLoad
        void afterLoad() {
            inCallback("@PostLoad");
        }
    }

    @Checkpointed("nodes")
    static final class Nodes {
        @Decomposition
        IndexMap map;

        @FieldArray
        long[] values;
    }

    @Checkpointed("particles")
    static final class Particles {
        @Decomposition
        Rows rows;

        @FieldArray(components = 2)
        long[] values;
    }

    @Checkpointed("patch")
    static final class Patch {
        @Decomposition
        Block block;

        @FieldArray
        long[] values;

        @PerPiece
        long label;
    }

    private final Session session;
    private final int rank;
    private final Mesh mesh = new Mesh();
    private final Replicated replicated = new Replicated();
    private final Nodes nodes = new Nodes();
    private final Particles particles = new Particles();
    private final Swarm swarm = new Swarm();

    /** All that the session may still manage, since a failed commit undoes a removal. */
    private final List<Patch> patches = new ArrayList<>();

    private long[] scratch = {};

    State(Session session, int rank) {
        this.session = session;
        this.rank = rank;
        List.of(mesh, replicated, nodes, particles, swarm).forEach(session::persist);
    }

    private static void inCallback(String name) {
        Host host = Host.current();
        host.job.faults.inCallback(host, name);
    }

    /** Begins a transaction that holds all of a commit. */
    void prepare(Attempt attempt) {
        int commit = attempt.number;
        Layout layout = attempt.layout;
        session.begin();
        session.tag(TAG, Integer.toString(commit));
        place(layout);
        mesh.values = new Values(commit, MESH).doubles(mesh.block);
        nodes.values = new Values(commit, NODES).longs(nodes.map);
        particles.values = new Values(commit, PARTICLES, 2).longs(layout.rowsOf(rank));
        swarm.fill(attempt, rank);
        replicated.commit = commit;
        replicated.table = new Values(commit, TABLE).longs(TABLE_ROWS);
        for (Block block : Layout.blocksOf(layout.patches(), rank)) {
            Patch patch = new Patch();
            patch.block = block;
            patch.values = new Values(commit, PATCHES).longs(block);
            patch.label = labelOf(commit, block);
            patches.add(patch);
            session.persist(patch);
        }
        layout.outputs()
                .forEach((path, output) -> layout.regionsOf(output, rank)
                        .forEach(region -> write(new Values(commit, path), region, output.lazy())));
    }

    private void write(Values values, Region region, boolean lazy) {
        long[] cells = values.longs(region);
        if (!lazy) {
            session.write(values.path(), region, cells);
            Arrays.fill(cells, -2);
            return;
        }
        scratch = new long[Math.max(scratch.length, cells.length)];
        session.writeLazily(values.path(), region, long[].class, () -> {
            inCallback("a lazy supplier");
            System.arraycopy(cells, 0, scratch, 0, cells.length);
            return scratch;
        });
    }

    private void place(Layout layout) {
        mesh.block = layout.mesh().get(rank).block();
        nodes.map = layout.nodes().get(rank);
        particles.rows = Rows.of(layout.particles()[rank]);
        patches.forEach(session::remove);
    }

    /** What an application may do as soon as a commit has returned, even one that goes on in the background. */
    void overwrite() {
        Arrays.fill(mesh.values, -2);
        List.of(nodes.values, particles.values, replicated.table, scratch).forEach(cells -> Arrays.fill(cells, -2));
        patches.forEach(patch -> Arrays.fill(patch.values, -2));
        replicated.commit = -2;
        swarm.overwrite();
    }

    void prepareLoad(Layout layout) {
        place(layout);
        mesh.values = Values.asDoubles(Values.unused(mesh.block));
        nodes.values = Values.unused(nodes.map);
        particles.values = new long[2 * particles.rows.count()];
        replicated.commit = -1;
        swarm.prepareLoad(layout.particles().length);
        replicated.table = new long[TABLE_ROWS.count()];
    }

    /** Throws unless the objects are those of this commit. Returns the number of particles that this rank got. */
    long checkLoaded(Attempt attempt) {
        int commit = attempt.number;
        new Values(commit, MESH).check(mesh.block, mesh.values);
        new Values(commit, NODES).check(nodes.map, nodes.values);
        new Values(commit, PARTICLES, 2).check(particles.rows, particles.values);
        new Values(commit, TABLE).check(TABLE_ROWS, replicated.table);
        swarm.checkLoaded(attempt, rank);
        expect(commit, replicated.commit, "The attribute");
        expect((long) attempt.layout.totalRows(), particles.rows.total(), "The number of particles");
        return particles.rows.count();
    }

    List<Patch> loadPatches() {
        List<Patch> loaded = session.load(Patch.class);
        patches.addAll(loaded);
        return loaded;
    }

    /** Throws unless they are pieces of this commit. Returns the sum of their labels. */
    static long checkPatches(Attempt attempt, List<Patch> loaded) {
        for (Patch patch : loaded) {
            // Cairn made the array, so its halo is zero.
            long[] cells = LongStream.of(patch.values)
                    .map(cell -> cell == 0 ? -1 : cell)
                    .toArray();
            new Values(attempt.number, PATCHES).check(patch.block, cells);
            expect(labelOf(attempt.number, patch.block), patch.label, "The per-piece value");
        }
        return loaded.stream().mapToLong(patch -> patch.label).sum();
    }

    static long sumOfLabels(Attempt attempt) {
        return attempt.layout.patches().stream()
                .mapToLong(owned -> labelOf(attempt.number, owned.block()))
                .sum();
    }

    private static long labelOf(int commit, Block block) {
        return ((long) commit << 40) + Arrays.hashCode(block.offset());
    }

    /** Throws unless a checkpoint is sound, and holds all of this commit and nothing else. */
    static void checkStored(Attempt attempt, CheckpointReader reader) {
        Layout layout = attempt.layout;
        Map<String, long[]> shapes = new TreeMap<>();
        shapes.put(MESH, layout.mesh().get(0).block().shape());
        shapes.put(NODES, new long[] {layout.nodes().get(0).total()});
        shapes.put(PARTICLES, new long[] {layout.totalRows(), 2});
        shapes.put(PATCHES, layout.patches().get(0).block().shape());
        shapes.put(TABLE, new long[] {TABLE_ROWS.count()});
        layout.outputs().forEach((path, output) -> shapes.put(path, layout.shapeOf(output)));
        reader.verify();
        Swarm.checkStored(attempt, reader);
        expect(
                List.copyOf(shapes.keySet()),
                reader.arrays().stream()
                        .filter(path -> !path.startsWith("/swarm/"))
                        .toList(),
                "The list of arrays");
        expect(
                attempt.number,
                ((Number) reader.attributes("/mesh_settings").get("commit")).intValue(),
                "The attribute");
        shapes.forEach((path, shape) -> {
            expect(Arrays.toString(shape), Arrays.toString(reader.shape(path)), "The shape of " + path);
            Block whole = Block.of(shape, new long[shape.length], shape);
            if (path.equals(MESH)) {
                double[] cells = new double[whole.arrayLength()];
                reader.read(path, whole, cells);
                new Values(attempt.number, path).check(whole, cells);
            } else {
                long[] cells = new long[whole.arrayLength()];
                reader.read(path, whole, cells);
                new Values(attempt.number, path).check(whole, cells);
            }
        });
    }

    private static void expect(Object expected, Object found, String what) {
        if (!expected.equals(found)) {
            throw new AssertionError(what + " is " + found + " and not " + expected);
        }
    }
}
