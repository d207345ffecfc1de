package dev.cairn.storage.internal.bucket;

/**
 * What a server allows of a multipart upload, and the sizes that follow from it.
 *
 * @param minPartBytes of every part but the last
 * @param partsPerSegment so many of Cairn's largest parts make one that the server still takes
 */
public record UploadLimits(int minPartBytes, int maxParts, int partsPerSegment) {
    /** A part may have 5 GiB. */
    public static final UploadLimits S3 = new UploadLimits(5 << 20, 10_000, 128);

    /** From 8 to 24 MiB in S3, since a rank holds several in memory. */
    long partBytesFor(long objectBytes) {
        return Math.max(
                minPartBytes * 8L / 5, Math.min(minPartBytes * 24L / 5, objectBytes / (maxParts - 2L * spareParts())));
    }

    /** The numbers that are kept for the metadata. */
    int spareParts() {
        return Math.max(1, maxParts / 20);
    }

    long bytesInFlight() {
        return 7L * minPartBytes;
    }
}
