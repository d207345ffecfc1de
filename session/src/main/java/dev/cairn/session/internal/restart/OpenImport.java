package dev.cairn.session.internal.restart;

import dev.cairn.api.LimitException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.plan.Directories;
import dev.cairn.storage.internal.foreign.ForeignArray;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.format.ChunkRecord;
import dev.cairn.storage.internal.format.Section;
import dev.cairn.storage.internal.format.StoredArray;
import dev.cairn.storage.internal.format.ValueCodec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Any HDF5 file, made to look like a checkpoint. Its tiles are the chunks, at made-up addresses in the cheapest order of
 * reading, so one rank reads each and sends on what others want.
 */
final class OpenImport implements Source {
    private static final String NO_COORDINATES = "This is a netCDF dimension but not a netCDF variable";

    private final ForeignFile file;
    private final Path path;
    private final int rank;
    private final int ranks;
    private final List<String> arrays;
    private final List<ChunkGrid> grids = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<String, Map<String, ArrayDescription>> members = new HashMap<>();
    private final Map<String, StoredGroup> groups = new HashMap<>();
    private final Set<String> folders;
    private final long[] addresses;
    private final Directories directories;
    private final FormerCheckpoint former;

    private OpenImport(ForeignFile file, Path path, Peers peers) {
        this.file = file;
        this.path = path;
        rank = peers.rank();
        ranks = peers.size();
        folders = new HashSet<>(file.groups());
        arrays = file.arrays().stream()
                .filter(name -> isUsers(name) && !isBareAxis(name))
                .toList();
        addresses = new long[arrays.size() + 1];
        for (String name : arrays) {
            ForeignArray array = file.array(name);
            ChunkGrid grid = new ChunkGrid(
                    new ArrayDescription(name, ArrayTraits.plain(array.type()), array.shape()), array.tile());
            int slash = name.lastIndexOf('/');
            members.computeIfAbsent(name.substring(0, slash), parent -> new LinkedHashMap<>())
                    .put(name.substring(slash + 1), grid.array());
            addresses[grids.size() + 1] = Math.addExact(
                    addresses[grids.size()], Math.multiplyExact(grid.count(), SlabPool.padded(grid.cellBytes())));
            numbers.put(name, grids.size());
            grids.add(grid);
        }
        directories = new Directories(
                grids.stream()
                        .map(grid -> new Directories.Range(0, grid.count(), 1))
                        .toList(),
                ranks);
        former = new FormerCheckpoint(file, path);
    }

    static OpenImport of(ForeignFile file, Path path, Peers peers) {
        try {
            return new OpenImport(file, path, peers);
        } catch (ArithmeticException e) {
            file.close();
            throw new LimitException(
                    "The arrays of " + path
                            + " pass the limit of 2^63 bytes in all; copy those that you need to another file",
                    e);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    static boolean isUsers(String path) {
        return !(path + "/").startsWith(FormerCheckpoint.OWN + "/");
    }

    /** netCDF and Cairn give an axis without coordinates a dataset that holds nothing, and that would read as zeros. */
    private boolean isBareAxis(String name) {
        return file.array(name).shape().length == 1
                && file.attributes(name).get("NAME") instanceof Value.Text text
                && text.text().startsWith(NO_COORDINATES);
    }

    boolean wasCheckpoint() {
        return former.writers() > 0;
    }

    ForeignFile file() {
        return file;
    }

    List<String> arrays() {
        return arrays;
    }

    @Override
    public int numberOf(String name) {
        return numbers.getOrDefault(name, -1);
    }

    @Override
    public ChunkGrid grid(int array) {
        return grids.get(array);
    }

    @Override
    public Set<String> groupPaths() {
        if (former.writers() == 0) {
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
        boolean present = folders.contains(name);
        Map<String, String> unreadable = new HashMap<>(present ? file.unreadableAttributes(name) : Map.of());
        file.unreadable().forEach((other, reason) -> {
            if (other.startsWith(name + "/")) {
                unreadable.put(other.substring(name.length() + 1), reason);
            } else if ((name + "/").startsWith(other + "/")) {
                throw new SchemaException(name + " of " + path + " cannot be read: " + reason);
            }
        });
        Map<String, ArrayDescription> described = new LinkedHashMap<>(members.getOrDefault(name, Map.of()));
        described.replaceAll((member, array) -> withTraits(array));
        return former.complete(name, present ? file.attributes(name) : Map.of(), described, unreadable);
    }

    /** What a load compares with the member: the units, and the components if the file knows of them. */
    private ArrayDescription withTraits(ArrayDescription array) {
        String units = file.attributes(array.path()).get("units") instanceof Value.Text text ? text.text() : "";
        ArrayTraits was = former.traitsOf(array);
        return new ArrayDescription(
                array.path(),
                new ArrayTraits(
                        array.traits().type(),
                        was.components(),
                        was.componentsFirst(),
                        false,
                        false,
                        false,
                        units,
                        null,
                        List.of()),
                array.shape());
    }

    /** A checksum of the arrays' forms and the groups' attributes, which differs if ranks see different files. */
    int fingerprint() {
        Encoder all = new Encoder();
        grids.forEach(grid -> StoredArray.encode(all.numbers(grid.chunk()), grid.array()));
        file.groups().forEach(group -> all.map(new TreeMap<>(file.attributes(group)), ValueCodec::encode));
        return Section.checksum(all.view());
    }

    @Override
    public boolean hasSameRanks() {
        return former.writers() == ranks;
    }

    @Override
    public int[] ownShards() {
        return IntStream.range(0, former.writers())
                .filter(shard -> (long) shard * ranks / former.writers() == rank)
                .toArray();
    }

    @Override
    public List<PieceRecord> pieces(int shard) {
        return former.pieces(shard).stream()
                .map(piece -> FormerCheckpoint.within(group(piece.group()), piece))
                .toList();
    }

    @Override
    public int directoryOf(ChunkKey key) {
        return directories.rankOf(key);
    }

    @Override
    public ChunkRecord find(ChunkKey key) {
        int bytes = grid(key.array()).cellBytes();
        long position = file.array(arrays.get(key.array())).position(key.chunk());
        return new ChunkRecord(
                key.array(), key.chunk(), addresses[key.array()] + position * SlabPool.padded(bytes), bytes, 0);
    }

    @Override
    public Stream<ChunkRecord> ownChunks() {
        return IntStream.range(0, grids.size())
                .boxed()
                .flatMap(
                        array -> LongStream.range(0, grid(array).count()).mapToObj(chunk -> new ChunkKey(array, chunk)))
                .filter(key -> directoryOf(key) == rank)
                .map(this::find);
    }

    @Override
    public void read(List<ChunkRecord> run, Slab into) {
        for (ChunkRecord tile : run) {
            file.array(arrays.get(tile.array()))
                    .read(
                            tile.chunk(),
                            into.slice((int) (tile.address() - run.get(0).address()), tile.length()));
        }
    }

    /** HDF5's own checksums, where there are any, are checked as the metadata is read. */
    @Override
    public void verifyMetadata() {}

    @Override
    public Path path() {
        return path;
    }

    @Override
    public String toString() {
        return path.toString();
    }

    @Override
    public void close() {
        file.close();
    }
}
