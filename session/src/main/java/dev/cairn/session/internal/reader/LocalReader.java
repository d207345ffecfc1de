package dev.cairn.session.internal.reader;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.Compression;
import dev.cairn.api.OwnedRegion;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a checkpoint through Cairn's own tables. */
final class LocalReader extends SourceReader {
    private final StoredCheckpoint.Source checkpoint;
    private final CheckpointInfo info;
    private boolean attributesChecked;

    LocalReader(StoredCheckpoint.Source checkpoint, CheckpointInfo info, CallContext context) {
        super(checkpoint, context);
        this.checkpoint = checkpoint;
        this.info = info;
    }

    @Override
    String normalise(String path) {
        return Names.path(path);
    }

    @Override
    public Checkpoint checkpoint() {
        return info;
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
        return checkpoint.catalog().groupPaths().stream()
                .filter(group -> !group.isEmpty())
                .sorted()
                .toList();
    }

    @Override
    public List<String> axes(String path) {
        List<String> names = grid(path).array().traits().axes();
        return IntStream.range(0, shape(path).length)
                .mapToObj(axis -> axis < names.size() ? names.get(axis) : "")
                .toList();
    }

    @Override
    public Stream<OwnedRegion> owners() {
        return Owners.in(checkpoint);
    }

    @Override
    public Compression compression(String path) {
        return grid(path).compression();
    }

    @Override
    public Map<String, Object> attributes(String path) {
        if (!attributesChecked) {
            // They come from the catalog, and would not show an edit to their HDF5 twins.
            checkpoint.verifyStructures();
            attributesChecked = true;
        }
        Catalog catalog = checkpoint.catalog();
        Map<String, Value> values = new LinkedHashMap<>();
        if (path.equals("/") || path.isEmpty()) {
            info.tags().forEach((key, text) -> values.put(key, new Value.Text(text)));
            values.putAll(catalog.group("").attributes());
            return toJava(values);
        }
        String checked = Names.path(path);
        values.putAll(catalog.attributesInTable(checked));
        if (catalog.numberOf(checked) >= 0) {
            String units = grid(checked).array().traits().units();
            if (!units.isEmpty()) {
                values.put("units", new Value.Text(units));
            }
            return toJava(values);
        }
        if (values.isEmpty() && !catalog.groupPaths().contains(checked) && !catalog.hasBelow(checked)) {
            throw new SchemaException(
                    info + " has no group or array " + checked + ". See groups() and arrays() for what it has");
        }
        values.putAll(catalog.group(checked).attributes());
        return toJava(values);
    }
}
