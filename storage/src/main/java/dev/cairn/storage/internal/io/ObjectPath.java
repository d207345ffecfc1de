package dev.cairn.storage.internal.io;

import dev.cairn.api.io.Storage;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The name of an object or a folder in a bucket, in the form in which a {@link Storage} takes names. It belongs to no file system,
 * and never reaches the application.
 *
 * @param bucket empty for a bare name
 * @param key with no slash at either end
 */
public record ObjectPath(String bucket, String key) implements Path {
    private static final String SCHEME = "s3";
    private static final String BUCKET = "[\\w.-]+";

    /** The path of a {@code file:} or an {@code s3:} URI. No error repeats a URI that may hold a key or a signature. */
    public static Path of(URI uri) {
        if ("file".equalsIgnoreCase(uri.getScheme())) {
            return Path.of(uri);
        }
        if (!SCHEME.equalsIgnoreCase(uri.getScheme())
                || !Objects.toString(uri.getRawAuthority(), "").matches(BUCKET)
                || uri.getRawQuery() != null
                || uri.getRawFragment() != null) {
            throw new IllegalArgumentException(
                    "A location must have the form s3://bucket/folder or file:///folder, with no keys, port, ? or #. Give the endpoint and the keys through the AWS SDK's settings");
        }
        return new ObjectPath(uri.getRawAuthority(), uri.getPath().replaceAll("^/+|/+$", ""));
    }

    /** Returns a path of the application's, unless it was made from the text of a URI. */
    public static Path requireLocal(Path path, String instead) {
        if (!path.isAbsolute() && path.startsWith(SCHEME + ":")) {
            throw new IllegalArgumentException("A Path cannot name anything in a bucket. Use " + instead);
        }
        return path;
    }

    /** What the keys of the objects in this folder start with. */
    public String prefix() {
        return key.isEmpty() ? "" : key + "/";
    }

    @Override
    public ObjectPath resolve(String name) {
        return name.isEmpty() ? this : new ObjectPath(bucket, prefix() + name);
    }

    @Override
    public Path resolve(Path other) {
        return other.isAbsolute()
                ? other
                : resolve(other.toString().replace(other.getFileSystem().getSeparator(), "/"));
    }

    @Override
    public Path resolveSibling(String name) {
        return Objects.requireNonNullElse(getParent(), this).resolve(name);
    }

    @Override
    public @Nullable ObjectPath getParent() {
        return key.isEmpty() ? null : new ObjectPath(bucket, key.substring(0, Math.max(0, key.lastIndexOf('/'))));
    }

    public String name() {
        return key.substring(key.lastIndexOf('/') + 1);
    }

    @Override
    public Path getFileName() {
        return new ObjectPath("", name());
    }

    @Override
    public Path getRoot() {
        return new ObjectPath(bucket, "");
    }

    @Override
    public boolean isAbsolute() {
        return !bucket.isEmpty();
    }

    @Override
    public Path normalize() {
        return this;
    }

    @Override
    public Path toAbsolutePath() {
        return this;
    }

    @Override
    public Path toRealPath(LinkOption... options) {
        return this;
    }

    @Override
    public URI toUri() {
        try {
            return new URI(SCHEME, bucket, "/" + key, null, null);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public int compareTo(Path other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return bucket.isEmpty() ? key : SCHEME + "://" + bucket + "/" + key;
    }

    @Override
    public FileSystem getFileSystem() {
        throw isNoFile();
    }

    @Override
    public int getNameCount() {
        throw isNoFile();
    }

    @Override
    public Path getName(int index) {
        throw isNoFile();
    }

    @Override
    public Path subpath(int beginIndex, int endIndex) {
        throw isNoFile();
    }

    @Override
    public boolean startsWith(Path other) {
        throw isNoFile();
    }

    @Override
    public boolean endsWith(Path other) {
        throw isNoFile();
    }

    @Override
    public Path relativize(Path other) {
        throw isNoFile();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw isNoFile();
    }

    private UnsupportedOperationException isNoFile() {
        return new UnsupportedOperationException(this + " is in a bucket, and in no file system");
    }
}
