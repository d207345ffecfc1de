package dev.cairn.session.internal.restart;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Compression;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Names;
import dev.cairn.api.io.Storage;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.SlabPool;
import dev.cairn.session.internal.plan.Placement;
import dev.cairn.session.internal.plan.Placer;
import dev.cairn.storage.internal.format.Catalog;
import dev.cairn.storage.internal.format.CheckpointFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A load on one rank, into arrays that the caller gives. */
public final class LocalReader implements CheckpointReader {
    private final Peers peers;
    private final OpenCheckpoint checkpoint;
    private boolean closed;

    public LocalReader(Storage storage, Path path) {
        peers = Peers.of(
                Channel.open(Endpoint.solo(), Duration.ofHours(1), warning -> {}),
                new SlabPool(),
                null,
                progress -> {});
        CheckpointFile file = CheckpointFile.open(storage, path);
        try {
            checkpoint = new OpenCheckpoint(
                    file, file.summary(), Catalog.decode(new Decoder(file.catalog()), file.version()), peers);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public Checkpoint checkpoint() {
        return checkpoint.info();
    }

    @Override
    public List<String> arrays() {
        return checkpoint.catalog().arrays().stream()
                .map(array -> array.description().path())
                .sorted()
                .toList();
    }

    @Override
    public List<String> groups() {
        return checkpoint.catalog().groupPaths().stream().sorted().toList();
    }

    @Override
    public long[] shape(String path) {
        return array(path).shape().clone();
    }

    @Override
    public Class<?> elementType(String path) {
        return array(path).traits().type().primitive();
    }

    @Override
    public long[] chunkShape(String path) {
        return checkpoint
                .grid(checkpoint.catalog().numberOf(array(path).path()))
                .chunk()
                .clone();
    }

    @Override
    public Compression compression(String path) {
        return array(path).compression();
    }

    @Override
    public void read(String path, Region region, Object array) {
        ArrayDescription stored = array(path);
        Cells cells = Cells.of(array, stored.path());
        boolean allAxes = Placement.arrayShape(region).length == stored.shape().length;
        ArrayTraits traits = allAxes ? ArrayTraits.plain(cells.type()) : stored.traits();
        Region placed = region;
        if (region instanceof Rows rows) {
            long total = stored.shape()[traits.firstCellAxis()];
            if (rows.count() > total - rows.offset()) {
                throw new SchemaException(stored.path() + " has " + total + " rows in " + checkpoint.info()
                        + ", too few for " + rows + ". Ask for rows that it has");
            }
            placed = Rows.of(rows.count(), rows.offset(), total);
        }
        read(
                List.of(Target.of(new ArrayPiece(stored.path(), traits, "", placed, cells), checkpoint, new Placer())),
                false);
    }

    private void read(List<Target> targets, boolean everyChunk) {
        if (closed) {
            throw new TransactionException("The reader of " + checkpoint.info() + " is closed. Open it again");
        }
        if (everyChunk) {
            checkpoint.verifyMetadata();
        }
        new ChunkReader(checkpoint, targets, everyChunk, peers).read();
    }

    @Override
    public Map<String, Object> attributes(String path) {
        if (path.equals("/") || path.isEmpty()) {
            return Collections.unmodifiableMap(checkpoint.info().tags());
        }
        String checked = Names.path(path);
        Catalog catalog = checkpoint.catalog();
        if (catalog.numberOf(checked) >= 0) {
            String units = array(checked).traits().units();
            return units.isEmpty() ? Map.of() : Map.of("units", units);
        }
        if (!catalog.groupPaths().contains(checked)
                && Stream.concat(arrays().stream(), groups().stream())
                        .noneMatch(each -> each.startsWith(checked + "/"))) {
            throw new SchemaException(checkpoint.info() + " has no group or array " + checked
                    + ". See groups() and arrays() for what it has");
        }
        Map<String, Object> attributes = new LinkedHashMap<>();
        catalog.group(checked).attributes().forEach((name, value) -> {
            Object plain = value.toJava();
            if (plain != null) {
                attributes.put(name, plain);
            }
        });
        return Collections.unmodifiableMap(attributes);
    }

    @Override
    public void verify() {
        read(List.of(), true);
    }

    private ArrayDescription array(String path) {
        int number = checkpoint.catalog().numberOf(Names.path(path));
        if (number < 0) {
            throw new SchemaException(
                    checkpoint.info() + " has no array " + Names.path(path) + ". See arrays() for those that it has");
        }
        return checkpoint.grid(number).array();
    }

    @Override
    public void close() {
        closed = true;
        checkpoint.close();
    }
}
