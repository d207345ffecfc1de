package dev.cairn.storage.internal.store;

import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.Summary;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** An open checkpoint whose header has passed its checks. It stays readable if it is deleted, but for parts that it does not {@link #hold}. */
public interface StoredCheckpoint extends AutoCloseable {
    /** Its cells, for one of several ranks that read it. */
    interface Source extends CellSource {
        Catalog catalog();

        @Override
        default int numberOf(String path) {
            return catalog().numberOf(path);
        }

        @Override
        default Set<String> groupPaths() {
            return catalog().groupPaths();
        }

        @Override
        default StoredGroup group(String path) {
            return catalog().group(path);
        }

        /** As {@link #pieces}, but keeps nothing, for a caller that goes through all writers. */
        Stream<PieceRecord> piecesOnce(int writer);

        /** Checks the structures that only other HDF5 readers use. */
        void verifyStructures();
    }

    Path path();

    UUID id();

    StoredSize size();

    /** Checks that its parts are there and, unless so many ranks would open too many files, keeps them open. */
    void hold(int ranks);

    /** With the number that it now has, if it was renamed to that of another. */
    Summary summary();

    /** What every rank needs for {@link #source}, and only one should read. */
    ByteBuffer catalog();

    /** Closing the source closes this too. */
    Source source(ByteBuffer catalog, int rank, int ranks);

    @Override
    void close();
}
