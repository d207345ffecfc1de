package dev.cairn.session.internal.transaction;

import dev.cairn.api.CallbackException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.Region;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.geometry.Placement;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The writes and tags between a begin and its commit or rollback. */
public record Transaction(List<Contribution> writes, Map<String, String> tags, List<Finding> findings) {
    private static final int COPY_STEP = 8192;

    public Transaction() {
        this(new ArrayList<>(), new TreeMap<>(), new ArrayList<>());
    }

    /** A load has taken the objects back to an earlier time than that of the arrays which were copied so far. */
    public void wentBack() {
        writes.stream()
                .filter(write -> !write.lazy())
                .forEach(write -> findings.add(new Finding(
                        Slip.MIXED_STATE,
                        write.path(),
                        write.path()
                                + " was written before a load went back, so it is of a later time than the objects",
                        "Roll back before the load")));
    }

    public void tag(String key, String value) {
        tags.put(Names.segment(key, "The tag"), Names.text(value, Limits.VALUE_BYTES, "The value of the tag " + key));
    }

    public void write(String path, Region region, Object array) {
        String checked = Names.path(path);
        Cells original = Cells.of(array, checked);
        ArrayTraits traits = ArrayTraits.plain(original.type());
        long length =
                Placement.of(checked, traits, region, original.dimensions()).cells() == 0
                        ? 0
                        : Placement.arrayLength(region);
        Cells copy = copyOf(original, length, checked);
        writes.add(new Contribution(checked, traits, "", checked, region, copy.dimensions(), false, () -> copy));
    }

    private static Cells copyOf(Cells original, long length, String path) {
        if (length >= Integer.MAX_VALUE - 8) {
            throw new LimitException(path + " has " + length
                    + " elements, more than write() can copy into one array; use writeLazily, or several pieces");
        }
        Cells copy = Cells.of(Array.newInstance(original.type().primitive(), (int) length), path);
        Slab slab = new Slab(ByteBuffer.allocate(
                (int) Math.min(length, COPY_STEP) * original.type().bytes()));
        for (long done = 0; done < length; done += COPY_STEP) {
            int count = (int) Math.min(COPY_STEP, length - done);
            original.copyTo(done, slab, 0, count);
            copy.copyFrom(done, slab, 0, count);
        }
        return copy;
    }

    public <A> void writeLazily(String path, Region region, Class<A> type, Supplier<A> array) {
        String checked = Names.path(path);
        Objects.requireNonNull(array, "array");
        ArrayTraits traits = ArrayTraits.plain(Cells.typeOf(type, checked));
        long length = Placement.arrayLength(region);
        writes.add(new Contribution(checked, traits, "", checked, region, new long[] {length}, true, () -> {
            Cells cells = Cells.of(supply(checked, region, type, array), checked);
            if (cells.dimensions().length > 1 || cells.length() < length) {
                Placement.of(checked, traits, region, cells.dimensions());
            }
            return cells;
        }));
    }

    private static <A> A supply(String path, Region region, Class<A> type, Supplier<A> array) {
        try {
            return Objects.requireNonNull(type.cast(array.get()), "it returned null");
        } catch (RuntimeException e) {
            throw new CallbackException("The supplier of " + path + " for " + region + " failed with " + e, e);
        }
    }
}
