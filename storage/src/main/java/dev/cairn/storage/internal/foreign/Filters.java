package dev.cairn.storage.internal.foreign;

import dev.cairn.api.Compression;
import java.util.ArrayList;
import java.util.List;

/** The filters of a dataset, in the order in which its writer applied them. */
record Filters(List<Filter> steps, Compression compression) {
    static final Filters NONE = new Filters(List.of(), Compression.NONE);

    private static final int MAX_STEPS = 32;
    private static final int FIRST_NAMED_ID = 256;
    private static final int DEFAULT_LEVEL = 3;

    enum Filter {
        DEFLATE,
        SHUFFLE,
        FLETCHER32,
        LZF,
        ZSTD
    }

    static Filters parse(Cursor in, int elementBytes) {
        boolean old = in.version(1, 2, "filter pipeline") == 1;
        int count = in.u8();
        Refusal.damagedUnless(count <= MAX_STEPS, "it has over 32 filters");
        in.skip(old ? 6 : 0);
        List<Filter> steps = new ArrayList<>();
        Compression compression = Compression.NONE;
        for (int i = 0; i < count; i++) {
            int id = in.u16();
            int nameBytes = old || id >= FIRST_NAMED_ID ? in.u16() : 0;
            long valueBytes = 4L * in.skip(2).u16();
            Cursor values = in.skip(nameBytes).take(valueBytes);
            in.pad(old ? valueBytes : 0);
            int first = valueBytes == 0 ? DEFAULT_LEVEL : (int) values.u32();
            Filter filter = filter(id);
            if (filter == Filter.DEFLATE) {
                compression = Compression.deflate(Math.max(1, Math.min(first, 9)));
            } else if (filter == Filter.ZSTD) {
                compression = Compression.zstd(Math.max(1, Math.min(first, 19)));
            } else if (filter == Filter.SHUFFLE) {
                Refusal.damagedUnless(first == elementBytes, "it is shuffled by another size than its elements have");
            }
            steps.add(filter);
        }
        return new Filters(steps, compression);
    }

    /** Whether any filter is left for a chunk, where bit {@code i} of the mask skips filter {@code i}. */
    boolean applyTo(int mask) {
        return (~mask & ((1L << steps.size()) - 1)) != 0;
    }

    private static Filter filter(int id) {
        return switch (id) {
            case 1 -> Filter.DEFLATE;
            case 2 -> Filter.SHUFFLE;
            case 3 -> Filter.FLETCHER32;
            case 32000 -> Filter.LZF;
            case 32015 -> Filter.ZSTD;
            default ->
                throw Refusal.unsupported("it uses the filter " + id + nameOf(id)
                        + ", and only deflate, shuffle, Fletcher32, LZF and Zstandard are read; rewrite it with"
                        + " h5repack -f GZIP=1 IN OUT"
                        + (id < FIRST_NAMED_ID ? "" : " and the filter's plug-in, or with h5py"));
        };
    }

    private static String nameOf(int id) {
        return switch (id) {
            case 4 -> " (szip)";
            case 5 -> " (n-bit)";
            case 6 -> " (scale-offset)";
            case 307 -> " (bzip2)";

            case 32001 -> " (Blosc)";
            case 32004 -> " (LZ4)";
            default -> "";
        };
    }
}
