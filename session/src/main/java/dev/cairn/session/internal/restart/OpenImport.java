package dev.cairn.session.internal.restart;

import dev.cairn.api.CairnException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.LimitException;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.Value;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.SlabPool;
import dev.cairn.session.internal.plan.ChunkGrid;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.plan.Directories;
import dev.cairn.storage.internal.foreign.ForeignArray;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.format.Catalog;
import dev.cairn.storage.internal.format.ChunkRecord;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.PieceCodec;
import dev.cairn.storage.internal.format.Section;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Any HDF5 file, made to look like a checkpoint. Its tiles are the chunks, at made-up addresses in the cheapest order of
 * reading, so one rank reads each and sends on what others want. Of an edited checkpoint, the pieces come from Cairn's tables.
 */
final class OpenImport implements Source {
    private static final String OWN = "/" + Names.RESERVED;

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
    private final @Nullable Catalog catalog;

    private OpenImport(ForeignFile file, Path path, Peers peers) {
        this.file = file;
        this.path = path;
        rank = peers.rank();
        ranks = peers.size();
        folders = new HashSet<>(file.groups());
        arrays = file.arrays().stream().filter(OpenImport::isUsers).toList();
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
        catalog = wasCheckpoint(file) ? readCatalog() : null;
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

    static boolean wasCheckpoint(ForeignFile file) {
        return file.groups().contains(OWN);
    }

    static boolean isUsers(String path) {
        return !(path + "/").startsWith(OWN + "/");
    }

    private @Nullable Catalog readCatalog() {
        if (!(file.attributes(OWN).get("format_version") instanceof Value.Scalar version)
                || version.bits() > Header.VERSION) {
            return null;
        }
        return ownTable(OWN + "/catalog", bytes -> Catalog.decode(new Decoder(bytes), (int) version.bits()));
    }

    private <T> T ownTable(String name, Function<ByteBuffer, T> decode) {
        ForeignArray table = file.array(name);
        try {
            int length = Math.toIntExact(table.shape()[0]);
            ByteBuffer bytes = ByteBuffer.allocate(length);
            ByteBuffer tile =
                    ByteBuffer.allocateDirect(Math.toIntExact(table.tile()[0])).order(ByteOrder.LITTLE_ENDIAN);
            for (long number = 0; bytes.hasRemaining(); number++) {
                table.read(number, tile.clear());
                bytes.put(tile.slice(0, Math.min(tile.capacity(), bytes.remaining())));
            }
            return decode.apply(bytes.flip());
        } catch (CairnException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new DamagedCheckpointException(
                    "The table " + name + " of " + path + " makes no sense. Delete the group " + OWN
                            + " to import the rest",
                    e);
        }
    }

    ForeignFile file() {
        return file;
    }

    List<String> arrays() {
        return arrays;
    }

    /** The same on ranks that have the same file. */
    int fingerprint() {
        return grids.stream()
                .map(grid -> grid.array().path()
                        + grid.type()
                        + Arrays.toString(grid.array().shape())
                        + Arrays.toString(grid.chunk()))
                .toList()
                .hashCode();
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
        if (catalog == null) {
            throw new SchemaException(path + " was never a checkpoint, so it has no pieces to create objects from."
                    + " Persist objects with regions of your own choice, and import into those");
        }
        return catalog.groupPaths();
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
        StoredGroup stored = catalog == null ? StoredGroup.absent(name) : catalog.group(name);
        return new StoredGroup(
                name,
                stored.pieceCount(),
                present ? file.attributes(name) : Map.of(),
                members.getOrDefault(name, Map.of()),
                stored.nullArrays(),
                stored.perPiece(),
                stored.rowTotals(),
                unreadable);
    }

    private int writers() {
        return catalog == null ? 0 : catalog.shards().size();
    }

    @Override
    public boolean hasSameRanks() {
        return writers() == ranks;
    }

    @Override
    public int[] ownShards() {
        return IntStream.range(0, writers())
                .filter(shard -> (long) shard * ranks / writers() == rank)
                .toArray();
    }

    @Override
    public List<PieceRecord> pieces(int shard) {
        Section section = Objects.requireNonNull(catalog).shards().get(shard).pieces();
        return section.length() == 0
                ? List.of()
                : ownTable(OWN + "/pieces/" + shard, bytes -> {
                    if (Section.checksum(bytes) != section.checksum()) {
                        throw new IllegalStateException("it fails its checksum");
                    }
                    return PieceCodec.decodeAll(bytes);
                });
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
