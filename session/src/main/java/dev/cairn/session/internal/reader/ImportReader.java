package dev.cairn.session.internal.reader;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.Compression;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.SchemaException;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.storage.internal.imports.ImportSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads any HDF5 file through HDF5's own structures. */
final class ImportReader extends SourceReader {
    private static final Set<String> SCALE_REFERENCES = Set.of("DIMENSION_LIST", "REFERENCE_LIST");

    private final ImportSource source;

    ImportReader(ImportSource source, CallContext context) {
        super(source, context);
        this.source = source;
    }

    /** Other programs allow names that Cairn would not write. */
    @Override
    String normalise(String path) {
        return path.startsWith("/") ? path : "/" + path;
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
        Map<String, String> reasons = new TreeMap<>(source.file().unreadable());
        reasons.keySet().removeIf(path -> !ImportSource.isUsers(path));
        return Collections.unmodifiableMap(reasons);
    }

    @Override
    public List<String> axes(String path) {
        List<String> names = source.file().array(grid(path).array().path()).axes();
        return names.isEmpty() ? super.axes(path) : names;
    }

    @Override
    public Compression compression(String path) {
        return source.file().array(grid(path).array().path()).compression();
    }

    @Override
    public Map<String, Object> attributes(String path) {
        return toJava(source.file().attributes(normalise(path)));
    }

    @Override
    public Map<String, String> unreadableAttributes(String path) {
        Map<String, String> reasons = new TreeMap<>(source.file().unreadableAttributes(normalise(path)));
        reasons.keySet().removeAll(SCALE_REFERENCES);
        return Collections.unmodifiableMap(reasons);
    }

    @Override
    public void verify(ProgressListener listener) {
        source.file().refuseIfHollow(arrays());
        super.verify(listener);
    }
}
