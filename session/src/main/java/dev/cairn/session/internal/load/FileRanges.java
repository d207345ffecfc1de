package dev.cairn.session.internal.load;

import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RadixSort;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.storage.internal.store.CellSource;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each rank one range of a file, with an even share of the bytes that are read. Cells then travel more, but no read is
 * short, and no host's read-ahead fetches what another host reads.
 */
final class FileRanges {
    /** The bytes to read are counted in so many equal parts of the file. */
    private static final int PARTS = 256;

    /** A rank that reads less is left as it is. */
    private static final long MIN_BYTES = 1 << 20;

    /** What a file system reads beyond the end of a range hardly counts beside this. */
    private static final long LONG_RANGE_BYTES = 32 << 20;

    private static final long LONG_READ_BYTES = 512 << 10;
    private static final int FEW_RANGES = 2;

    private final CellSource.Addresses addresses;
    private final int ranks;
    private final long partBytes;
    /** For each part, the bytes in those before it. */
    private final long[] before = new long[PARTS + 1];

    private FileRanges(CellSource.Addresses addresses, int ranks) {
        this.addresses = addresses;
        this.ranks = ranks;
        partBytes = addresses.size() / PARTS + 1;
    }

    /** Collective. Takes the chunks that this rank would read; null if all ranks can read theirs as well as a range. */
    static @Nullable FileRanges insteadOf(List<CellSource.Read> reads, CellSource source, CallContext context) {
        CellSource.Addresses addresses = source.addresses();
        Collectives all = context.collectives();
        if (addresses == null || all.size() == 1 || addresses.size() < MIN_BYTES) {
            return null;
        }
        if (!all.any(
                isScattered(reads, addresses, ReadAhead.isNear(source, context) ? LONG_READ_BYTES : LONG_RANGE_BYTES)
                        && ReadAhead.favoursRanges(source, context))) {
            return null;
        }
        FileRanges ranges = new FileRanges(addresses, all.size());
        long[] bytes = new long[PARTS];
        reads.forEach(
                read -> bytes[ranges.partOf(addresses.start(read.locator()))] += addresses.length(read.locator()));
        all.reduce(
                in -> Arrays.setAll(bytes, part -> bytes[part] + in.number()),
                out -> LongStream.of(bytes).forEach(out::number));
        long[] sums = all.broadcast(() -> new Encoder().numbers(bytes)).numbers();
        for (int part = 0; part < PARTS; part++) {
            ranges.before[part + 1] = ranges.before[part] + sums[part];
        }
        return ranges;
    }

    private static boolean isScattered(List<CellSource.Read> reads, CellSource.Addresses addresses, long longBytes) {
        long[] starts = new long[reads.size()];
        Arrays.setAll(starts, number -> addresses.start(reads.get(number).locator()));
        long ranges = 0;
        long bytes = 0;
        long end = -1;
        for (int number : RadixSort.order(starts)) {
            long[] locator = reads.get(number).locator();
            ranges += addresses.start(locator) == end ? 0 : 1;
            bytes += addresses.length(locator);
            end = addresses.start(locator) + addresses.length(locator);
        }
        return bytes >= MIN_BYTES && ranges > FEW_RANGES + bytes / longBytes;
    }

    private int partOf(long address) {
        return (int) Math.min(PARTS - 1, address / partBytes);
    }

    int readerOf(long[] locator) {
        long address = addresses.start(locator);
        int part = partOf(address);
        double place = before[part] + (double) (address % partBytes) / partBytes * (before[part + 1] - before[part]);
        return (int) Math.min(ranks - 1, place * ranks / before[PARTS]);
    }
}
