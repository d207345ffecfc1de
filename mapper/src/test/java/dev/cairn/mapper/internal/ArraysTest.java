package dev.cairn.mapper.internal;

import static dev.cairn.mapper.internal.Saved.MAPPER;
import static dev.cairn.mapper.internal.Saved.UNMATCHED;
import static dev.cairn.mapper.internal.Saved.box;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.LayoutException;
import dev.cairn.api.LimitException;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Piece;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ArraysTest {
    @Checkpointed("grid")
    static final class Grid {
        @Decomposition
        Block block = box(2, 3).withGhosts(new int[] {1, 0}, new int[] {0, 2});

        @FieldArray(name = "T", units = "K")
        @Finite
        double[] flat = new double[15];

        @FieldArray(components = 2, componentsFirst = true)
        int[][][] nested = new int[2][3][5];

        @FieldArray(components = 3, sparse = true)
        FloatBuffer buffer = FloatBuffer.allocate(45);

        @FieldArray
        byte @Nullable [] mask;
    }

    @Checkpointed("table")
    static final class Table {
        @FieldArray
        long[] flat = {};

        @FieldArray(components = 2)
        short[] pairs = {};

        @FieldArray(components = 3)
        double[][] points = {};

        @FieldArray
        final ByteBuffer bytes;

        Table() {
            this(0);
        }

        Table(int bytes) {
            this.bytes = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    @Checkpointed("mesh")
    record Mesh(
            @Decomposition IndexMap nodes,
            @FieldArray(components = 2) double[][] xy,
            @Attribute int level) {}

    @Test
    void describesArraysInPlace() {
        Grid grid = new Grid();
        Piece piece = Saved.describe(grid);
        grid.flat[4] = 2;

        assertThat(piece.arrays())
                .extracting(ArrayPiece::path)
                .containsExactly("/grid/T", "/grid/nested", "/grid/buffer");
        ArrayPiece flat = piece.arrays().get(0);
        assertThat(flat.cells().bits(4)).isEqualTo(Double.doubleToLongBits(2));
        assertThat(flat.traits())
                .isEqualTo(new ArrayTraits(
                        ElementType.DOUBLE, 0, false, false, true, false, "K", null, List.of(), CellForm.PLAIN));
        assertThat(flat.decomposition()).isEqualTo("block");
        assertThat(flat.region()).isSameAs(grid.block);
        assertThat(piece.record().nullArrays()).containsExactly("mask");
    }

    @Test
    void aNullArrayNeedsAnEmptyRegion() {
        Grid grid = new Grid();
        grid.flat = null;
        assertThatThrownBy(() -> Saved.describe(grid)).hasMessageContaining("Grid.flat (/grid/T) is null");

        grid.block = Block.of(new long[] {2, 3}, new long[2], new long[2]);
        assertThat(Saved.describe(grid).arrays().get(0).cells().length()).isZero();
    }

    @Test
    void fillsInPlaceAndAllocatesWhatIsNull() {
        Grid source = new Grid();
        source.flat[7] = 1;
        source.nested[1][2][4] = 2;
        source.buffer.put(44, 3);
        Grid grid = new Grid();
        double[] flat = grid.flat;
        grid.nested = null;
        grid.buffer = null;
        grid.mask = new byte[15];

        Saved saved = Saved.of(source);
        Filling filling = saved.fill(grid);
        assertThat(grid.nested).isNull();
        assertThat(grid.mask).isNotNull();
        saved.complete(filling);

        assertThat(grid.flat).isSameAs(flat).isEqualTo(source.flat);
        assertThat(grid.nested).isDeepEqualTo(source.nested);
        assertThat(grid.buffer).isEqualTo(source.buffer);
        assertThat(grid.buffer.isDirect()).isTrue();
        assertThat(grid.mask).isNull();
        assertThat(Saved.notesOf(filling)).isEmpty();
    }

    @Test
    void refusesTargetsThatCannotBeFilled() {
        Saved saved = Saved.of(new Grid());
        Grid grid = new Grid();
        grid.buffer = grid.buffer.asReadOnlyBuffer();
        assertThatThrownBy(() -> saved.fill(grid)).hasMessageContaining("Grid.buffer (/grid/buffer) is a read-only");

        grid.flat = null;
        grid.block = box(1 << 20, 1 << 20);
        assertThatThrownBy(() -> saved.fill(grid))
                .isInstanceOf(LimitException.class)
                .hasMessageContaining("Grid.flat");

        grid.block = null;
        assertThatThrownBy(() -> MAPPER.outline(grid)).hasMessageContaining("load(Grid.class)");
    }

    @Test
    void replicatedArraysLoadAtTheirStoredSize() {
        Table source = new Table(4);
        source.flat = new long[] {1, 2, 3};
        source.pairs = new short[] {1, 2, 3, 4};
        source.points = new double[][] {{1, 2, 3}, {4, 5, 6}};
        source.bytes.putInt(0, 258);
        Table table = new Table();
        long[] flat = new long[3];
        table.flat = flat;
        table.pairs = new short[6];
        table.points = new double[2][];

        Saved saved = Saved.of(source);
        saved.complete(saved.fill(table, UNMATCHED));

        assertThat(saved.piece().arrays())
                .extracting(ArrayPiece::region)
                .containsExactly(box(3), box(2), box(2), box(4));
        assertThat(saved.piece().arrays()).allMatch(array -> array.traits().replicated());
        assertThat(table.flat).isSameAs(flat).isEqualTo(source.flat);
        assertThat(table.pairs).isEqualTo(source.pairs);
        assertThat(table.points).isDeepEqualTo(source.points);
        assertThat(table.bytes.getInt(0)).isEqualTo(258);
        assertThat(table.bytes.isDirect()).isFalse();

        Saved.of(new Table()).load(table);
        assertThat(table.points).isEmpty();
    }

    @Test
    void aReplicatedArrayMustHoldWholeCells() {
        Table table = new Table();
        table.pairs = new short[3];
        assertThatThrownBy(() -> Saved.describe(table))
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("Table.pairs");

        table.pairs = new short[4];
        table.points = new double[3][2];
        assertThatThrownBy(() -> Saved.describe(table))
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("Table.points");
    }

    @Test
    void aManagedRecordIsOnlyFilledInPlace() {
        IndexMap nodes = IndexMap.of(5, new long[] {4, 0});
        Saved saved = Saved.of(new Mesh(nodes, new double[][] {{1, 2}, {3, 4}}, 1));
        Mesh mesh = new Mesh(nodes, new double[2][2], 1);

        saved.load(mesh);

        assertThat(mesh.xy()[1]).containsExactly(3, 4);
        assertThat(saved.create(Mesh.class)).usingRecursiveComparison().isEqualTo(mesh);
        assertThatThrownBy(() -> saved.fill(new Mesh(nodes, new double[2][2], 2)))
                .hasMessageContainingAll("Mesh.level (/mesh/level)", "load(Mesh.class)");
        assertThatThrownBy(() -> saved.fill(new Mesh(nodes, null, 1))).hasMessageContaining("Mesh.xy");
        assertThat(saved.fill(new Mesh(IndexMap.of(5, new long[0]), null, 1)).targets())
                .hasSize(1);
    }
}
