package dev.cairn.s3;

import dev.cairn.api.ObjectStore;
import dev.cairn.s3.internal.SdkClient;
import dev.cairn.storage.internal.bucket.Buckets;
import java.util.Objects;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Lets Cairn use an S3 client of your own.
 *
 * <pre>{@code
 * Cairn.builder().location(URI.create("s3://bucket/run")).objectStore(S3.using(client)).build();
 * }</pre>
 */
public final class S3 {
    private S3() {}

    /** Cairn never closes the client, and adds its own retries to those that the client makes. Local. */
    public static ObjectStore using(S3Client client) {
        return new Buckets(new SdkClient(Objects.requireNonNull(client, "client")));
    }
}
