package dev.cairn.api;

import java.net.URI;
import java.time.Instant;
import java.util.List;

/**
 * A connection to an object store such as S3. {@code Cairn.objectStore()} gives the one that the AWS SDK's settings describe, and
 * {@code dev.cairn.s3.S3.using} makes one from a client of your own. Only Cairn implements it. Thread-safe; all calls are local.
 */
public interface ObjectStore {
    /**
     * An object, or a folder, which is a prefix that objects have.
     *
     * @param size 0 for a folder
     * @param modified the start of 1970 for a folder
     */
    record Entry(URI uri, String name, boolean isFolder, long size, Instant modified) {}

    /**
     * What lies directly in a folder such as {@code s3://bucket/run}, sorted by name. A folder without objects is empty.
     *
     * @throws StorageException if the bucket does not exist, or may not be listed
     */
    List<Entry> list(URI folder);
}
