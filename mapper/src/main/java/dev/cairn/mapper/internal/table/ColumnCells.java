package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Slab;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A column as an array, whose cells are read from the objects only as they are copied. */
final class ColumnCells implements Cells {
    private final ElementType type;
    private final long values;
    private final int width;
    private final Datasets.Packer packer;
    private @Nullable Slab oneValue;

    /** Takes so many values, of {@code width} cells each. */
    ColumnCells(ElementType type, long values, int width, Datasets.Packer packer) {
        this.type = type;
        this.values = values;
        this.width = width;
        this.packer = packer;
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public long length() {
        return values * width;
    }

    @Override
    public boolean isReadOnly() {
        return true;
    }

    @Override
    public long bits(long index) {
        return valueAt(index).bits(type, (int) (index % width));
    }

    private Slab valueAt(long index) {
        if (oneValue == null) {
            oneValue = new Slab(ByteBuffer.allocate(width * type.bytes()));
        }
        packer.pack(index / width, 1, oneValue, 0);
        return oneValue;
    }

    @Override
    public void copyTo(long index, Slab slab, int slabIndex, int count) {
        for (int done = width == 1 && packer.packRun(index, count, slab, slabIndex) ? count : 0; done < count; ) {
            int skipped = (int) ((index + done) % width);
            int whole = skipped > 0 ? 0 : Math.min(TableSpec.BATCH, (count - done) / width);
            if (whole > 0) {
                packer.pack((index + done) / width, whole, slab, slabIndex + done);
                done += whole * width;
            } else {
                int part = Math.min(width - skipped, count - done);
                valueAt(index + done).as(type).copyTo(skipped, slab, slabIndex + done, part);
                done += part;
            }
        }
    }

    @Override
    public void setBits(long index, long bits) {
        throw new java.nio.ReadOnlyBufferException();
    }

    @Override
    public void copyFrom(long index, Slab slab, int slabIndex, int count) {
        throw new java.nio.ReadOnlyBufferException();
    }
}
