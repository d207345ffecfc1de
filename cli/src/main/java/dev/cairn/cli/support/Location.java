package dev.cairn.cli.support;

import dev.cairn.session.Cairn;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file or a run that the command line names, in a file system or in a bucket.
 *
 * @param local null in a bucket
 */
public record Location(URI uri, @Nullable Path local) {
    /** What an argument has until it is parsed. */
    public static final Location UNSET = of(Path.of(""));

    private static final Pattern BUCKET = Pattern.compile("(?is)s3://([^/]*)(.*)");
    private static final Pattern ADDRESS =
            Pattern.compile("(?is)^https?://|^s3://.*[?&](X-Amz-|Signature=|AWSAccessKeyId=)");
    private static final Pattern BUCKET_NAME = Pattern.compile("[\\w.-]+");

    /** A place in a file system. */
    public static Location of(Path path) {
        return new Location(path.toUri(), path);
    }

    /** A key is taken as it is typed, with no escapes, as AWS's own command takes it. */
    public static Location parse(String text) {
        if (ADDRESS.matcher(text).find()) {
            throw new CommandFailure(
                    "A web address or a signed address is not read. Name a file, or s3://bucket/name with the endpoint and the keys in the AWS settings");
        }
        Matcher object = BUCKET.matcher(text);
        if (!object.matches()) {
            return of(localPath(text));
        }
        try {
            if (BUCKET_NAME.matcher(object.group(1)).matches()) {
                return new Location(
                        new URI("s3", object.group(1), object.group(2).replaceFirst("/+$", ""), null, null), null);
            }
        } catch (URISyntaxException e) {
            // The refusal below does not repeat what may be a key.
        }
        throw new CommandFailure(
                "A location in a bucket must have the form s3://bucket/name. Give the endpoint and the keys through the AWS settings");
    }

    /** A job on another host may have made or replaced it a moment ago. */
    public static Path localPath(String text) {
        if (BUCKET.matcher(text).matches()) {
            throw new CommandFailure("This output cannot be written to a bucket. Name a file, and upload that");
        }
        Path path = Path.of(text);
        Cairn.refresh(path);
        return path;
    }

    /** The last name in it. */
    public String name() {
        return local != null
                ? String.valueOf(local.getFileName())
                : uri.getPath().substring(uri.getPath().lastIndexOf('/') + 1);
    }

    /** What has this name in it. */
    public Location resolve(String name) {
        return local != null ? of(local.resolve(name)) : parse(this + "/" + name);
    }

    /** The directory that it lies in. */
    public Location parent() {
        return local != null
                ? of(local.resolveSibling(""))
                : uri.getPath().isEmpty()
                        ? this
                        : parse(toString().substring(0, toString().lastIndexOf('/')));
    }

    /** In a bucket, that is a prefix which some object has. */
    public boolean isDirectory() {
        return local != null
                ? Files.isDirectory(local)
                : uri.getPath().isEmpty() || !Cairn.objectStore().list(uri).isEmpty();
    }

    @Override
    public String toString() {
        return local != null ? local.toString() : "s3://" + uri.getRawAuthority() + uri.getPath();
    }
}
