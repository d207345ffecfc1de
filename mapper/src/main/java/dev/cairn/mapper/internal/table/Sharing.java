package dev.cairn.mapper.internal.table;

import dev.cairn.api.MappingException;
import dev.cairn.mapper.internal.types.Generators;
import dev.cairn.mapper.internal.types.Loop;
import dev.cairn.mapper.internal.types.Loops;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an object that can change and is in two places, since a load would give each place a copy of its own. It takes
 * about two bytes for each object, and in the usual commit no pass of its own.
 */
final class Sharing {
    private static final int BITS_PER_OBJECT = 16;
    private static final int MAX_BITS = 1 << 28;

    /** Is shown the values of a column that may be objects with an identity. */
    interface Pass {
        void meet(Place place, @Nullable Object[] values, long from, int count);
    }

    /** The loop that reads the serial number of each table's rows, by the place of the rows. */
    private final IdentityHashMap<Place, Loop> serials = new IdentityHashMap<>();

    private final long[] numbers = new long[TableSpec.BATCH];
    private final Set<Class<?>> rising = new HashSet<>();
    private final Set<Class<?>> others = new HashSet<>();
    private @Nullable Loop serial;
    private long lastSerial = Long.MIN_VALUE;
    private long objects;
    private long fingerprint;

    /** Rows whose serial numbers rise are distinct, which spares their hash codes: the first of an object is slow. */
    void mayRise(Place rows, Field field) {
        serials.put(rows, Loops.get(List.of(field), long.class));
    }

    /** Whether it has met what a member can hold too: an array, a collection or a generator. */
    boolean hasMetPartsOfRows() {
        return others.stream()
                .anyMatch(type -> type.isArray() || Reflection.isJdk(type) || Generators.isGenerator(type));
    }

    boolean hasMet(Class<?> type) {
        return others.contains(type);
    }

    /** The pass that goes with the survey. */
    void count(Place place, @Nullable Object[] values, long from, int count) {

        boolean rises = rises(serials.get(place), values, count);
        for (int start = 0, end; start < count; start = end) {
            end = Loops.endOfClass(values, start, count);
            Object first = values[start];
            if (first != null && hasIdentity(first)) {
                (rises ? rising : others).add(first.getClass());
                for (int i = start; i < end && !rises; i++) {
                    fingerprint += mix(System.identityHashCode(values[i]));
                }
            }
        }
        objects += count;
    }

    private static boolean hasIdentity(Object value) {
        return value != Loops.ABSENT && !RowClasses.isValue(value.getClass());
    }

    @SuppressWarnings("ReferenceEquality") // Each field has one loop.
    private boolean rises(@Nullable Loop loop, @Nullable Object[] values, int count) {
        if (loop == null || (serial != null && serial != loop) || lastSerial == Long.MAX_VALUE) {
            return false;
        }
        serial = loop;
        loop.run(values, numbers, count);
        long last = lastSerial;
        for (int i = 0; i < count; i++) {
            if (numbers[i] <= last) {
                lastSerial = Long.MAX_VALUE;
                return false;
            }
            last = numbers[i];
        }
        lastSerial = last;
        return true;
    }

    /**
     * Throws if an object is in two places.
     *
     * @param clean what the last check returned. The same objects as then need no further look
     * @param walk shows a pass all that {@link #count} was shown
     */
    long check(long clean, Consumer<Pass> walk) {

        if (Collections.disjoint(rising, others) && (fingerprint == clean || fingerprint == 0)) {
            return fingerprint;
        }
        int bits = (int) Math.min(MAX_BITS, Long.highestOneBit(objects * BITS_PER_OBJECT + 1024));
        BitSet suspects = suspects(bits, walk);
        IdentityHashMap<Object, Place> met = new IdentityHashMap<>();
        walk.accept(eachObject((place, position, value) -> {
            Place other = suspects.get(secondHash(value, bits)) ? met.put(value, place) : null;
            if (other != null) {
                throw shared(place, position, other, value);
            }
        }));
        return fingerprint;
    }

    /** Marks the objects whose hash another has too. */
    private BitSet suspects(int bits, Consumer<Pass> walk) {
        BitSet hashes = new BitSet(bits);
        BitSet suspects = new BitSet(bits / 4);
        walk.accept(eachObject((place, position, value) -> {
            int hash = System.identityHashCode(value) & (bits - 1);
            if (hashes.get(hash)) {
                suspects.set(secondHash(value, bits));
            }
            hashes.set(hash);
        }));
        return suspects;
    }

    private static int secondHash(Object value, int bits) {
        return (int) mix(System.identityHashCode(value)) & (bits / 4 - 1);
    }

    private static long mix(long hash) {
        long mixed = (hash + 1) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xbf58476d1ce4e5b9L;
        return mixed ^ (mixed >>> 29);
    }

    private interface Visitor {
        void visit(Place place, long position, Object value);
    }

    /** Rows that rose, of a class that is nowhere else, need no look. */
    private Pass eachObject(Visitor visitor) {
        return (place, values, from, count) -> {
            for (int start = 0, end; start < count; start = end) {
                end = Loops.endOfClass(values, start, count);
                Object first = values[start];
                for (int i = first != null && others.contains(first.getClass()) ? start : end; i < end; i++) {
                    Object value = Objects.requireNonNull(values[i]);
                    if (!value.getClass().isArray() || Array.getLength(value) > 0) {
                        visitor.visit(place, from + i, value);
                    }
                }
            }
        };
    }

    private static MappingException shared(Place place, long position, Place other, Object value) {
        String same = " is the same " + value.getClass().getSimpleName() + " as ";
        if (place.depth() == 0 && other.depth() == 0) {
            return new MappingException(
                    place.label(position) + same
                            + (place.id().equals(other.id()) ? "an earlier row" : "one of " + other.label())
                            + ", and a load would make two of it; keep it in one place, and make any other list of the rows transient");
        }
        return new MappingException(place.label(position) + same + other.label()
                + (place.id().equals(other.id()) ? " of an earlier row" : "")
                + ", and a load would give each a copy of its own. Give each its own object; or make the field transient, and set it in a"
                + " @PostLoad method; or give its type a converter() that stores a key");
    }
}
