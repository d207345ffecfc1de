package dev.cairn.session;

import dev.cairn.api.LimitException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.storage.internal.series.ComponentEncoder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;

/**
 * Builds a small HDF5 file of virtual datasets that split or join the components of arrays in checkpoints, for viewers that
 * take only whole datasets with their components last. It copies no data of theirs. All calls are local, and for one thread at a time.
 */
public final class ComponentFile {
    /** An attribute of the root, by which such a file is known. */
    public static final String MARK = "components_of_a_series";

    /**
     * One component of an array.
     *
     * @param axis the axis that counts the components, or -1 for an array that has only one
     */
    public record Component(String array, List<Long> shape, int axis, long index) {}

    private final ComponentEncoder encoder = new ComponentEncoder(MARK);
    private int datasets;

    /** Starts a file of no datasets. */
    public ComponentFile() {}

    /**
     * Adds a dataset, and returns its path. It has the cells of the components, and a last axis of {@code width}, on which zeros follow them.
     *
     * @param file the path of the checkpoint from the directory in which this file will lie
     * @param type a primitive type that holds the components
     * @throws LimitException past {@link SeriesFile#MAX_MAPPINGS} datasets
     */
    public String add(String file, Class<?> type, List<Component> components, int width) {
        String path = nextPath();
        for (Component each : components) {
            encoder.addComponent(
                    each.array(),
                    each.shape().stream().mapToLong(Long::longValue).toArray(),
                    each.axis(),
                    each.index());
        }
        encoder.finishDataset(
                path,
                file,
                type == boolean.class ? ElementType.BYTE : Objects.requireNonNull(ElementType.of(type)),
                width);
        return path;
    }

    private String nextPath() {
        if (datasets == SeriesFile.MAX_MAPPINGS) {
            throw new LimitException("A series splits or joins at most " + datasets
                    + " arrays. Choose fewer checkpoints or fewer arrays");
        }
        return "/" + datasets++;
    }

    /** Adds a dataset of the numbers from 0 to {@code count - 1}, and returns its path. All such share the bytes of the longest. */
    public String addIndices(int count) {
        String path = nextPath();
        encoder.addIndices(path, count);
        return path;
    }

    /** Whether no dataset has been added. */
    public boolean isEmpty() {
        return datasets == 0;
    }

    /** Writes the whole file, once, and leaves the stream open. */
    public void writeTo(OutputStream out) throws IOException {
        encoder.writeTo(out);
    }
}
