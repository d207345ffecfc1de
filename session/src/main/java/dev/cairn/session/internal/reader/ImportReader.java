package dev.cairn.session.internal.reader;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Compression;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Value;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.storage.internal.foreign.ForeignArray;
import dev.cairn.storage.internal.imports.ImportSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads any HDF5 file through HDF5's own structures. */
final class ImportReader extends SourceReader {
    private static final Set<String> SCALE_REFERENCES = Set.of("DIMENSION_LIST", "REFERENCE_LIST");

    private final ImportSource source;
    private final CallContext context;

    ImportReader(ImportSource source, CallContext context) {
        super(source, context);
        this.source = source;
        this.context = context;
    }

    /** Other programs allow names that Cairn would not write. */
    @Override
    String normalise(String path) {
        return source.nameOf(path.startsWith("/") ? path : "/" + path);
    }

    @Override
    public CheckpointReader decoded(Consumer<String> warnings) {
        return new ImportReader(source.decoded(warnings), context);
    }

    @Override
    public boolean isCheckpoint() {
        return false;
    }

    @Override
    public Checkpoint checkpoint() {
        throw new SchemaException(source
                + " is read as a plain HDF5 file, so it has no sequence, time or parent. Ask isCheckpoint() first");
    }

    @Override
    public List<String> arrays() {
        return source.arrays();
    }

    @Override
    public List<String> groups() {
        return source.file().groups().stream().filter(ImportSource::isUsers).toList();
    }

    @Override
    public Map<String, String> unreadable() {
        Map<String, String> reasons = new TreeMap<>(source.unreadable());
        reasons.keySet().removeIf(path -> !ImportSource.isUsers(path));
        return Collections.unmodifiableMap(reasons);
    }

    @Override
    public List<String> axes(String path) {
        List<String> names = stored(path).axes();
        return names.isEmpty() ? super.axes(path) : names;
    }

    @Override
    public Compression compression(String path) {
        return stored(path).compression();
    }

    private ForeignArray stored(String path) {
        return source.file().array(source.datasetOf(grid(path).array().path()));
    }

    @Override
    public Map<String, Object> attributes(String path) {
        Map<String, Value> values = new TreeMap<>(source.file().attributes(source.datasetOf(normalise(path))));
        values.keySet().removeIf(name -> source.hasApplied(normalise(path), name));
        return toJava(values);
    }

    @Override
    public Map<String, String> unreadableAttributes(String path) {
        Map<String, String> reasons =
                new TreeMap<>(source.file().unreadableAttributes(source.datasetOf(normalise(path))));
        reasons.keySet().removeAll(SCALE_REFERENCES);
        return Collections.unmodifiableMap(reasons);
    }

    @Override
    public void verify(ProgressListener listener) {
        source.file().refuseIfHollow(arrays().stream().map(source::datasetOf).toList());
        super.verify(listener);
    }
}
