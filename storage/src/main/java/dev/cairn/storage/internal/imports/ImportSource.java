package dev.cairn.storage.internal.imports;

import dev.cairn.api.LimitException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.IndexRanks;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.catalog.ValueCodec;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.FileFinisher;
import dev.cairn.storage.internal.format.Section;
import dev.cairn.storage.internal.store.CellSource;
import dev.cairn.storage.internal.store.CellSource.Decoded;
import dev.cairn.storage.internal.store.CellSource.Read;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells of any HDF5 file. Its arrays are cut into tiles, so that one rank reads each and sends on what others want. */
public final class ImportSource implements CellSource {
    /** Every rank can find any tile. */
    private static final long[] NO_LOCATOR = {};

    private final ForeignFile file;
    private final Path path;
    private final int rank;

    private final List<String> arrays;
    private final Contents contents;
    private final List<ArrayView> views;
    private final Catalog catalog;
    private final Map<String, StoredGroup> groups = new HashMap<>();

    private final IndexRanks indexRanks;
    private final FormerCheckpoint former;
    private boolean isDecoded;

    private ImportSource(ForeignFile file, Path path, Contents contents, int rank, int ranks) {
        this.file = file;
        this.path = path;
        this.rank = rank;

        this.contents = contents;
        arrays = List.copyOf(contents.arrays.keySet());
        views = List.copyOf(contents.arrays.values());
        long bytes = 0;
        List<StoredArray> described = new ArrayList<>();
        for (ArrayView view : views) {
            ChunkGrid grid = view.grid;
            bytes = Math.addExact(bytes, Math.multiplyExact(grid.count(), grid.cellBytes()));

            described.add(new StoredArray(grid.array(), grid.chunk(), null));
        }
        catalog = new Catalog(described, Map.of());
        indexRanks = new IndexRanks(
                views.stream()
                        .map(view -> new IndexRanks.Range(0, view.grid.count(), 1))
                        .toList(),
                ranks);
        former = new FormerCheckpoint(file, path);
    }

    /** Takes over the file. */
    public static ImportSource of(
            ForeignFile file, Path path, Function<ForeignFile, Contents> contents, int rank, int ranks) {
        try {
            if (file.groups().contains(FormerCheckpoint.OWN)
                    && file.attributes(FormerCheckpoint.OWN).containsKey(FileFinisher.PART)) {
                throw new SchemaException(CheckpointFile.partAlone(path));
            }
            return new ImportSource(file, path, contents.apply(file), rank, ranks);
        } catch (ArithmeticException e) {
            file.close();
            throw new LimitException(
                    "The arrays of " + path
                            + " pass the limit of 2^63 bytes in all; copy those that you need to another file",
                    e);
        } catch (RuntimeException | Error e) {
            file.close();
            throw e;
        }
    }

    /** Whether a path lies outside Cairn's own tables. */
    public static boolean isUsers(String path) {
        return !(path + "/").startsWith(FormerCheckpoint.OWN + "/");
    }

    public Contents contents() {
        return contents;
    }

    /** The name under which an array is listed, given that or its path in the file. */
    public String nameOf(String dataset) {
        return contents.arrays.containsKey(dataset) || !contents.arrays.containsKey(Variables.outerName(dataset))
                ? dataset
                : Variables.outerName(dataset);
    }

    /** The path in the file of what is listed under a name. */
    public String datasetOf(String name) {
        Variables.Variable variable = contents.variables.plain.get(name);
        return variable == null ? name : Objects.requireNonNull(variable.dataset());
    }

    /** Why each other path cannot be read. */
    public Map<String, String> unreadable() {
        return contents.unreadable;
    }

    /** Whether an attribute only says how the file stores what this source gives. */
    public boolean hasApplied(String array, String attribute) {
        ArrayView view = contents.arrays.get(array);
        return (view != null && view.decoding != null && Conventions.ATTRIBUTES.contains(attribute))
                || (isDecoded && (attribute.startsWith("_Netcdf4") || attribute.equals("_NCProperties")));
    }

    /** The same open file, with the values that it means. */
    public ImportSource decoded(Consumer<String> warnings) {
        ImportSource decoded = new ImportSource(file, path, WholeFile.decoded(file, path, warnings), 0, 1);
        decoded.isDecoded = true;
        return decoded;
    }

    @Override
    public List<Finding> findings() {
        return contents.findings();
    }

    public ForeignFile file() {
        return file;
    }

    public List<String> arrays() {
        return arrays;
    }

    @Override
    public int numberOf(String name) {
        return catalog.numberOf(name);
    }

    @Override
    public ChunkGrid grid(int array) {
        return views.get(array).grid;
    }

    @Override
    public Set<String> groupPaths() {
        if (writers() == 0) {
            throw new SchemaException(path + " was never a checkpoint, so it has no pieces to create objects from."
                    + " Persist objects with regions of your own choice, and import into those");
        }
        return former.groupPaths();
    }

    @Override
    public StoredGroup group(String name) {
        return groups.computeIfAbsent(name, this::describe);
    }

    private StoredGroup describe(String name) {
        String folder = name.isEmpty() ? "/" : name;
        boolean present = contents.folders.contains(folder);
        Map<String, String> unreadable = new HashMap<>(present ? contents.unreadableAttributes(folder) : Map.of());
        contents.unreadable.forEach((other, reason) -> {
            if (other.startsWith(name + "/")) {
                unreadable.put(other.substring(name.length() + 1), reason);
            } else if ((name + "/").startsWith(other + "/")) {
                throw new SchemaException(name + " of " + path + " cannot be read: " + reason);
            }
        });
        Map<String, ArrayDescription> described =
                new LinkedHashMap<>(catalog.group(name).arrays());
        described.replaceAll((member, array) -> withTraits(array));
        return former.complete(
                name,
                present ? contents.attributes(folder) : Map.of(),
                described,
                member -> table(name, member),
                unreadable);
    }

    private StoredTable table(String group, String name) {
        Map<String, ArrayDescription> columns = new LinkedHashMap<>(catalog.columns(group, name));
        columns.replaceAll((column, array) -> withTraits(array));
        Map<String, Value> attributes = new HashMap<>();
        for (String folder : contents.folders.subSet(group + "/" + name, group + "/" + name + (char) ('/' + 1))) {
            contents.attributes(folder)
                    .forEach((key, value) -> attributes.put(folder.substring(group.length() + 1) + "/" + key, value));
        }
        return new StoredTable(columns, attributes);
    }

    /** What a load compares with the member: the units, and the components if the file knows of them. */
    private ArrayDescription withTraits(ArrayDescription array) {
        ArrayView view = views.get(numberOf(array.path()));
        String units = contents.unitsOf(view);
        ArrayTraits was = former.traitsOf(array);
        ElementType type = array.traits().type();
        ArrayTraits traits = new ArrayTraits(
                type,
                was.components(),
                was.componentsFirst(),
                false,
                false,
                false,
                units,
                null,
                List.of(),
                new CellForm(was.form().tensor(), view.folded, was.form().isColumn()));
        return new ArrayDescription(array.path(), traits, array.shape());
    }

    /** A checksum of the arrays' forms and the groups' attributes, which differs if ranks see different files. */
    public int fingerprint() {
        Encoder all = new Encoder();
        catalog.arrays().forEach(array -> array.encode(all));
        file.groups().forEach(group -> all.map(new TreeMap<>(file.attributes(group)), ValueCodec::encode));
        return Section.checksum(all.view());
    }

    @Override
    public int writers() {
        return former.writers();
    }

    @Override
    public Stream<PieceRecord> pieces(int shard) {
        return former.pieces(shard).map(piece -> FormerCheckpoint.within(group(piece.group()), piece));
    }

    @Override
    public int indexRankOf(int array, long chunk) {
        return indexRanks.rankOf(array, chunk);
    }

    @Override
    public long[] locate(int array, long chunk) {
        return NO_LOCATOR;
    }

    @Override
    public void forEachOwnChunk(ChunkTest test, ObjIntConsumer<Read> visitor) {
        for (int array = 0; array < views.size(); array++) {
            for (long tile = indexRanks.firstChunk(array, rank);
                    tile < indexRanks.firstChunk(array, rank + 1);
                    tile++) {
                if (test.passes(array, tile)) {
                    visitor.accept(new Read(array, tile, NO_LOCATOR, -1), rank);
                }
            }
        }
    }

    @Override
    public List<Run> runs(List<Read> reads, int bytes, boolean inFlight) {
        Map<Integer, LongUnaryOperator> positions = new HashMap<>();
        reads.sort(Comparator.comparingInt(Read::array)
                .thenComparingLong(tile -> positions
                        .computeIfAbsent(tile.array(), array -> views.get(array).positions())
                        .applyAsLong(tile.chunk())));
        return reads.stream().map(this::runOf).toList();
    }

    private Run runOf(Read tile) {
        int bytes = grid(tile.array()).cellBytes();
        return new Run() {
            @Override
            public long bytes() {
                return bytes;
            }

            @Override
            public void read(SlabPool pool, Consumer<Runnable> storage, Consumer<List<Decoded>> sink) {
                Slab cells = pool.take(bytes);
                ArrayView view = views.get(tile.array());
                storage.accept(() -> view.read(tile.chunk(), cells, pool));
                contents.inspect(view, tile.chunk(), cells);
                sink.accept(List.of(new Decoded(tile, cells, 0, null)));
                pool.give(cells);
            }
        };
    }

    /** The parser keeps what it has read of the indexes. */
    @Override
    public boolean allowsThreads() {
        return false;
    }

    @Override
    public Medium medium() {
        return Medium.FILE_SYSTEM;
    }

    @Override
    public @Nullable Addresses addresses() {
        return null;
    }

    /** HDF5's own checksums, where there are any, are checked as the metadata is read. */
    @Override
    public void verifyMetadata() {}

    @Override
    public String toString() {
        return path.toString();
    }

    @Override
    public void close() {
        file.close();
    }
}
