package dev.cairn.api.internal.geometry;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Limits;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Heartbeat;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that differs between the kinds of {@link Region}. Files store the ordinal, so a new kind comes last. */
public enum RegionKind {
    BLOCK(Block.class, Limits.AXES, false) {
        @Override
        RegionShape shape(Region region) {
            Block block = (Block) region;
            return new RegionShape(
                    block.shape(), block.offset(), block.size(), block.lowGhosts(), block.arrayShape(), null);
        }

        @Override
        public Region withoutHalo(Region region) {
            return ((Block) region).withGhosts(0);
        }

        @Override
        void write(Encoder out, Region region) {
            Block block = (Block) region;
            out.numbers(block.shape()).numbers(block.offset()).numbers(block.size());
            writeWidths(out, block.lowGhosts());
            writeWidths(out, block.highGhosts());
        }

        private void writeWidths(Encoder out, int[] widths) {
            out.number(widths.length);
            for (int width : widths) {
                out.number(width);
            }
        }

        @Override
        Region read(Decoder in) {
            return Block.of(in.numbers(), in.numbers(), in.numbers()).withGhosts(readWidths(in), readWidths(in));
        }

        private int[] readWidths(Decoder in) {
            int[] widths = new int[in.count()];
            for (int axis = 0; axis < widths.length; axis++) {
                widths[axis] = in.integer();
            }
            return widths;
        }
    },
    INDEX_MAP(IndexMap.class, 1, false) {
        @Override
        RegionShape shape(Region region) {
            IndexMap map = (IndexMap) region;
            return RegionShape.ofRows(map.total(), 0, map.count(), map);
        }

        @Override
        void write(Encoder out, Region region) {
            IndexMap map = (IndexMap) region;
            out.number(map.total()).number(map.count());
            BitSet ghosts = new BitSet();
            for (int row = 0; row < map.count(); row++) {
                if (!map.owns(row)) {
                    ghosts.set(row);
                }
            }
            long[] steps = new long[Math.min(map.count(), STEPS_AT_ONCE)];
            for (int first = 0; first < map.count(); first += steps.length) {
                Heartbeat.beat();
                int count = Math.min(steps.length, map.count() - first);
                for (int row = first; row < first + count; row++) {
                    steps[row - first] = map.index(row) - (row == 0 ? 0 : map.index(row - 1));
                }
                out.eachSigned(steps, count);
            }
            out.bytes(ghosts.toByteArray());
        }

        @Override
        Region read(Decoder in) {
            long total = in.number();
            long[] indices = new long[in.count()];
            Arrays.setAll(indices, row -> (row == 0 ? 0 : indices[row - 1]) + in.signed());
            BitSet ghosts = BitSet.valueOf(in.bytes());
            boolean[] owned = new boolean[indices.length];
            for (int row = 0; row < owned.length; row++) {
                owned[row] = !ghosts.get(row);
            }
            return IndexMap.of(total, indices, owned);
        }
    },
    ROWS(Rows.class, 1, true) {
        @Override
        RegionShape shape(Region region) {
            Rows rows = (Rows) region;
            return RegionShape.ofRows(rows.total(), rows.offset(), rows.count(), null);
        }

        @Override
        void write(Encoder out, Region region) {
            Rows rows = (Rows) region;
            out.number(rows.count()).number(rows.offset()).number(rows.total());
        }

        @Override
        Region read(Decoder in) {
            return Rows.of(in.integer(), in.number(), in.number());
        }
    };

    /** Names the kinds in an error. */
    public static final String NAMES = "a Block, an IndexMap or a Rows";

    private static final int STEPS_AT_ONCE = 4096;
    private static final List<RegionKind> ALL = List.of(values());

    private final Class<? extends Region> type;
    private final int maxAxes;
    private final boolean allowsSpareRows;

    RegionKind(Class<? extends Region> type, int maxAxes, boolean allowsSpareRows) {
        this.type = type;
        this.maxAxes = maxAxes;
        this.allowsSpareRows = allowsSpareRows;
    }

    public static RegionKind of(Region region) {
        return Objects.requireNonNull(ofClass(region.getClass()));
    }

    public static @Nullable RegionKind ofClass(Class<?> type) {
        for (RegionKind kind : ALL) {
            if (kind.type == type) {
                return kind;
            }
        }
        return null;
    }

    @SuppressWarnings("EnumOrdinal") // The kept checkpoints of each release hold the order.
    public static void encode(Encoder out, Region region) {
        RegionKind kind = of(region);
        kind.write(out.number(kind.ordinal()), region);
    }

    public static Region decode(Decoder in) {
        int kind = in.integer();
        if (kind < 0 || kind >= ALL.size()) {
            throw new IllegalArgumentException("No region is of kind " + kind);
        }
        return ALL.get(kind).read(in);
    }

    /** Without the component axis. */
    public int maxAxes() {
        return maxAxes;
    }

    /** Whether an array may have more rows than its region. */
    public boolean allowsSpareRows() {
        return allowsSpareRows;
    }

    public Region withoutHalo(Region region) {
        return region;
    }

    abstract RegionShape shape(Region region);

    abstract void write(Encoder out, Region region);

    abstract Region read(Decoder in);
}
