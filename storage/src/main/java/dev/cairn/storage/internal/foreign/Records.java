package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.foreign.StoredType.NumberType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A dataset whose elements are no plain numbers: compounds, small arrays or texts. It is read as the bytes of its elements. */
public final class Records {
    private static final int MAX_VALUE_BYTES = 1 << 20;

    private final AddressSpace source;
    private final ForeignArray bytes;
    private final StoredType type;
    private final Map<String, Tiled> fields = new TreeMap<>();
    private final Map<String, String> unreadable = new TreeMap<>();

    Records(AddressSpace source, ForeignArray bytes, StoredType type) {
        this.source = source;
        this.bytes = bytes;
        this.type = type;
        add("", type, 0);
    }

    /** Each field as an array, by what follows the dataset's path in its own: {@code "/x"}, or nothing for the whole element. */
    public Map<String, Tiled> fields() {
        return fields;
    }

    /** The other fields, with the reason. */
    public Map<String, String> unreadable() {
        return unreadable;
    }

    /** The whole of a small dataset, as if it were an attribute. */
    public Value value() {
        ChunkGrid grid = bytes.grid();
        return source.call(bytes.path, () -> {
            if (grid.count() != 1 || grid.cellBytes() > MAX_VALUE_BYTES) {
                throw Refusal.limit(
                        "it is empty or over 1 MiB, so it is no small value; import it into an array or a table");
            }
            byte[] all = new byte[grid.cellBytes()];
            tile(0).get(0, all);
            long[] shape = Arrays.copyOf(grid.chunk(), grid.chunk().length - 1);
            return ValueReader.read(
                    source, type, Strided.product(shape) == 1 ? new long[0] : shape, new Cursor(all, source.widths));
        });
    }

    private ByteBuffer tile(long number) {
        ByteBuffer elements = ByteBuffer.allocateDirect(bytes.grid().cellBytes());
        bytes.read(number, elements);
        return elements;
    }

    private void add(String name, StoredType part, long offset) {
        Refusal.damagedUnless(offset <= type.bytes() - part.bytes(), "a field lies outside its compound");
        long[] shape = part instanceof StoredType.Grid grid ? grid.shape() : new long[0];
        StoredType element = part instanceof StoredType.Grid grid ? grid.element() : part;
        if (part instanceof StoredType.Compound compound) {
            compound.members()
                    .forEach(member ->
                            add(name + "/" + member.name(), member.type(), Math.addExact(offset, member.offset())));
        } else if (element instanceof NumberType number) {
            fields.put(name, new Field((int) offset, number, shape, null));
        } else if (part instanceof StoredType.FixedText text) {
            fields.put(
                    name,
                    new Field(
                            (int) offset,
                            new NumberType(ElementType.BYTE, 1, false, false),
                            new long[] {text.bytes()},
                            text));
        } else if (!name.isEmpty()) {
            unreadable.put(
                    name,
                    "it holds texts or lists of any length, references, or arrays of records; store it as numbers or as text of a fixed length");
        }
    }

    private final class Field implements Tiled {
        private final int offset;
        private final NumberType number;
        private final int count;
        private final StoredType.@Nullable FixedText text;
        private final ChunkGrid grid;

        Field(int offset, NumberType number, long[] shape, StoredType.@Nullable FixedText text) {
            this.offset = offset;
            this.number = number;
            this.text = text;
            count = (int) Strided.product(shape);
            grid = ChunkGrid.of(
                    new ArrayDescription(bytes.path, ArrayTraits.plain(number.type()), endingIn(bytes.shape(), shape)),
                    endingIn(bytes.tile(), shape));
        }

        /** Puts the field's own axes in the place of the element's bytes. */
        private static long[] endingIn(long[] lengths, long[] own) {
            return LongStream.concat(LongStream.of(lengths).limit(lengths.length - 1L), LongStream.of(own))
                    .toArray();
        }

        @Override
        public ChunkGrid grid() {
            return grid;
        }

        @Override
        public int folded() {
            return text == null ? 0 : count;
        }

        @Override
        public List<String> axes() {
            List<String> names = bytes.axes();
            return names.isEmpty() ? names : names.subList(0, bytes.shape().length - 1);
        }

        @Override
        public long position(long tile) {
            return bytes.position(tile);
        }

        @Override
        public void read(long tile, ByteBuffer into) {
            ByteBuffer elements = tile(tile);
            ByteBuffer cells = into.slice(0, into.limit()).order(ByteOrder.LITTLE_ENDIAN);
            int length = count * number.width();
            for (int row = 0; row < grid.cells() / count; row++) {
                cells.put(row * length, elements, row * (int) type.bytes() + offset, length);
                if (text != null && text.padding() == StoredType.FixedText.SPACE_PADDED) {
                    for (int end = (row + 1) * length - 1; end >= row * length && cells.get(end) == ' '; end--) {
                        cells.put(end, (byte) 0);
                    }
                }
            }
            source.call(bytes.path, () -> {
                number.convert(cells, grid.cells());
                return cells;
            });
        }
    }
}
