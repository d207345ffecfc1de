package dev.cairn.session.format;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** The state in the kept checkpoint of format 3. That file never changes, so neither may what these classes store, or their names. */
public final class EveryColumn {
    static final long STEP = 12;
    private static final int CELLS = 1500;

    enum Colour {
        RED,
        GREEN
    }

    sealed interface Body {}

    record Star(long id, Colour colour, String name, float[] position, Double mass) implements Body {}

    record Cloud(long id, List<Map<Colour, int[]>> layers) implements Body {}

    @Checkpointed("field")
    record Field(
            @Decomposition Block block,

            @FieldArray(complex = true, compression = "deflate")
            float[] psi,

            @FieldArray(componentShape = {2, 2}) byte[] stress,
            @FieldArray(compression = "deflate") String[] labels,
            @Table(key = "id") List<Body> bodies,
            @Attribute Set<Colour> colours,
            @PerPiece Random random) {
        static Field of(int rank) {
            Block block = Block.split(new long[] {CELLS}, EveryFeature.RANKS, rank);
            int cells = block.arrayLength();
            float[] psi = new float[2 * cells];
            byte[] stress = new byte[4 * cells];
            psi[1] = rank + 0.5f;
            stress[6] = (byte) (rank + 1);
            Random random = new Random(rank);
            random.nextGaussian();
            return new Field(
                    block,
                    psi,
                    stress,
                    IntStream.range(0, cells).mapToObj(cell -> "ü" + cell % 100).toArray(String[]::new),
                    Arrays.<Body>asList(
                                    new Star(rank, Colour.GREEN, "星", new float[] {1, rank}, null),
                                    null,
                                    new Cloud(9, List.of(Map.of(Colour.RED, new int[rank]), Map.of())))
                            .subList(0, rank + 1),
                    Set.of(Colour.RED),
                    random);
        }
    }

    private EveryColumn() {}

    /** Takes an empty directory, and leaves the state in its second checkpoint. */
    public static void main(String[] args) {
        SessionFactory cairn =
                Cairn.builder().directory(Path.of(args[0])).alignment(64).build();
        Ranks.threads(EveryFeature.RANKS, world -> {
            try (Session session = cairn.openSession(world)) {
                session.persist(Field.of(world.rank()));
                session.bindValue("step", long.class, () -> STEP, value -> {});
                for (int commit = 0; commit < 2; commit++) {
                    session.begin();
                    session.commit();
                }
            }
        });
    }
}
