package dev.cairn.session.internal.reader;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.Compression;
import dev.cairn.api.OwnedRegion;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Names;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.util.Collections;
import java.util.List;
import java.util.Map;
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
        return checkpoint.catalog().groupPaths().stream().sorted().toList();
    }

    @Override
    public List<String> axes(String path) {
        List<String> names = grid(path).array().traits().axes();
        return names.isEmpty() ? super.axes(path) : names;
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
        if (path.equals("/") || path.isEmpty()) {
            return Collections.unmodifiableMap(info.tags());
        }
        String checked = Names.path(path);
        Catalog catalog = checkpoint.catalog();
        if (catalog.numberOf(checked) >= 0) {
            String units = grid(checked).array().traits().units();
            return units.isEmpty() ? Map.of() : Map.of("units", units);
        }
        if (!catalog.groupPaths().contains(checked)
                && Stream.concat(arrays().stream(), groups().stream())
                        .noneMatch(each -> each.startsWith(checked + "/"))) {
            throw new SchemaException(
                    info + " has no group or array " + checked + ". See groups() and arrays() for what it has");
        }
        return toJava(catalog.group(checked).attributes());
    }
}
