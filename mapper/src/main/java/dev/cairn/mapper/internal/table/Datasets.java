package dev.cairn.mapper.internal.table;

import dev.cairn.api.Block;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Loop;
import java.util.Collection;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Collects the columns that lie on one region: those with a value for each row, or for each item of a ragged column. */
final class Datasets {
    /** Copies the cells of at most {@link TableSpec#BATCH} values into a slab, from its element {@code at} on. */
    interface Packer {
        void pack(long from, int count, Slab slab, int at);

        /** Copies a longer run of values, if there is a quicker way to than in batches. */
        default boolean packRun(long from, int count, Slab slab, int at) {
            return false;
        }
    }

    private final Piece piece;
    private final String decomposition;
    private final Region region;
    private final long size;

    /** Adds to a piece whose maps and lists can be changed. {@code size} counts the values in memory. */
    Datasets(Piece piece, String decomposition, Region region, long size) {
        this.piece = piece;
        this.decomposition = decomposition;
        this.region = region;
        this.size = size;
    }

    long size() {
        return size;
    }

    /** Whether the values follow each other in the file, and fill chunks. */
    boolean isLongRun() {
        return region instanceof Rows && size >= CellForm.COLUMN_CHUNK_ROWS;
    }

    /** Those for the items of the ragged column at a path. */
    Datasets items(String path, long count, Place place) {
        if (place.table().traits().replicated()) {
            return new Datasets(piece, "", Block.of(new long[] {count}, new long[1], new long[] {count}), count);
        }
        if (count > Integer.MAX_VALUE) {
            throw new LimitException(place.label() + " has " + count
                    + " items in all, past the limit of 2^31 for one piece; use more pieces");
        }
        Rows rows = Rows.of((int) count);
        String name = path + "/" + TableSpec.VALUES;
        piece.record().regions().put(name, rows);
        return new Datasets(piece, name, rows, count);
    }

    void attribute(String path, String name, Value value) {
        piece.attributes().put(path + "/" + name, value);
    }

    void attribute(String path, String name, Collection<String> texts) {
        attribute(
                path,
                name,
                new Value.Sequence(texts.stream().<Value>map(Value.Text::new).toList()));
    }

    /** Packs one number for each of the holders. */
    static Packer numbers(ElementType type, Place place, Source holders, Loop numbers) {
        Scratch scratch = place.survey().scratch;
        @Nullable Object[] values = scratch.objects(0);
        Object cells = scratch.numbers(type);
        return (from, count, slab, at) -> {
            holders.fetch(from, count, values);
            numbers.run(values, cells, count);
            slab.put(type, at, cells, 0, count);
        };
    }

    void add(String path, ElementType type, int components, int textBytes, Place place, Packer packer) {
        add(path, type, components, textBytes, place, place.units(), packer);
    }

    /** The column that says of which class each value is, with -1 where there is none. */
    void addClasses(String path, Place place, ToIntFunction<Object> number) {
        addIndex(
                path + "/" + TableSpec.CLASS,
                ElementType.INT,
                place,
                numbers(ElementType.INT, place, place.source(), (values, codes, count) -> {
                    for (int i = 0; i < count; i++) {
                        Object value = ((Object[]) values)[i];
                        ((int[]) codes)[i] = Column.isValue(value) ? number.applyAsInt(value) : -1;
                    }
                }));
    }

    /** A column that tells how to read others, and so has no units. */
    void addIndex(String path, ElementType type, Place place, Packer packer) {
        add(path, type, 0, 0, place, "", packer);
    }

    private void add(
            String path, ElementType type, int components, int textBytes, Place place, String units, Packer packer) {
        ArrayTraits table = place.table().traits();
        ArrayTraits traits = new ArrayTraits(
                type,
                components,
                false,
                table.sparse() && !decomposition.contains("/"),
                place.finite() && type.isFloating(),
                table.replicated(),
                units,
                table.compression(),
                List.of(),
                new CellForm(List.of(), textBytes, true));
        Cells cells = new ColumnCells(type, size, (int) traits.perCell(), packer);
        piece.arrays().add(new ArrayPiece(piece.record().group() + "/" + path, traits, decomposition, region, cells));
    }

    static InvalidStateException changed(Place place) {
        return new InvalidStateException(
                place.label() + " changed while the commit read it; keep other threads away from the rows, and"
                        + " make each converter give the same result every time");
    }
}
