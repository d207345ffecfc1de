package dev.cairn.session.internal.reader;

import dev.cairn.api.CellType;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.Region;
import dev.cairn.api.SchemaException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.load.CheckedChunks;
import dev.cairn.session.internal.load.ChunkReader;
import dev.cairn.session.internal.load.ChunkReader.Scope;
import dev.cairn.session.internal.load.Target;
import dev.cairn.session.internal.safeguard.LoadedState;
import dev.cairn.storage.internal.store.CellSource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** What the two readers share: a load on one rank, into arrays that the caller gives. */
abstract class SourceReader implements CheckpointReader {
    private final CallContext context;
    private final CellSource source;
    private boolean closed;

    SourceReader(CellSource source, CallContext context) {
        this.source = source;
        this.context = context;
    }

    /** The path by which the source knows an array or a group. */
    abstract String normalise(String path);

    @Override
    public long[] shape(String path) {
        return grid(path).array().shape().clone();
    }

    @Override
    public Class<?> elementType(String path) {
        return grid(path).type().primitive();
    }

    @Override
    public long[] chunkShape(String path) {
        return grid(path).chunk().clone();
    }

    @Override
    public OptionalInt componentAxis(String path) {
        ArrayDescription array = grid(path).array();
        return array.traits().extraAxes() == 0
                ? OptionalInt.empty()
                : OptionalInt.of(
                        array.traits().firstCellAxis() > 0
                                ? 0
                                : array.shape().length - array.traits().extraAxes());
    }

    @Override
    public CellType cellType(String path) {
        ArrayTraits traits = grid(path).array().traits();
        if (traits.form().folded() > 0) {
            return traits.type().isFloating() ? CellType.COMPLEX : CellType.TEXT;
        }
        return traits.form().tensor().isEmpty() ? CellType.NUMBERS : CellType.TENSOR;
    }

    @Override
    public boolean isSparse(String path) {
        return grid(path).array().traits().sparse();
    }

    @Override
    public void read(String path, Region region, Object array) {
        read(List.of(target(path, region, array)), Scope.WANTED, context);
    }

    @Override
    public void readOrZero(String path, Region region, Object array) {
        read(List.of(target(path, region, array)), isSparse(path) ? Scope.WANTED_OR_ZERO : Scope.WANTED, context);
    }

    private Target target(String path, Region region, Object array) {
        return Target.of(grid(path).array(), region, array, source);
    }

    private void read(List<Target> targets, Scope scope, CallContext with) {
        if (closed) {
            throw new TransactionException("The reader of " + source + " is closed. Open it again");
        }
        if (scope == Scope.EVERY_CHUNK) {
            source.verifyMetadata();
        }
        new ChunkReader(source, targets, scope, new CheckedChunks(), with).read(new LoadedState());
    }

    @Override
    public void verify() {
        verify(progress -> {});
    }

    @Override
    public void verify(ProgressListener listener) {
        read(List.of(), Scope.EVERY_CHUNK, context.telling(listener::progressed));
    }

    ChunkGrid grid(String path) {
        String checked = normalise(path);
        int number = source.numberOf(checked);
        if (number < 0) {
            String reason = unreadable().get(checked);
            throw new SchemaException(
                    reason != null
                            ? checked + " of " + source + " cannot be read: " + reason
                            : source + " has no array " + checked + ". See arrays() for those that it has");
        }
        return source.grid(number);
    }

    static Map<String, Object> toJava(Map<String, Value> values) {
        Map<String, Object> attributes = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            Object plain = value.toJava();
            if (plain != null) {
                attributes.put(name, plain);
            }
        });
        return Collections.unmodifiableMap(attributes);
    }

    @Override
    public void close() {
        closed = true;
        context.pool().close();
        source.close();
    }
}
