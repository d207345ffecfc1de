package dev.cairn.cli.support;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.function.Predicate;

/** A file that appears whole or not at all, and replaces nothing but an empty file or an earlier one of its kind. */
public final class OutputFile {
    /** What goes into a file. */
    public interface Content {
        /** Writes all of it, and leaves the stream open. */
        void writeTo(OutputStream out) throws IOException;
    }

    private static final int START_BYTES = 512;

    private final Path path;
    private final String kind;
    private final Predicate<Path> isOfKind;

    /** Fails now where writing would, to spare a long read. The kind is a phrase such as "a PNG picture". */
    public OutputFile(Path path, String kind, Predicate<Path> isOfKind) {
        this.path = path;
        this.kind = kind;
        this.isOfKind = isOfKind;
        check();
    }

    /** The first bytes of a file, one character each, by which to tell its kind. */
    public static String startOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(START_BYTES), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new CommandFailure("Cannot read " + file + ": " + Text.reason(e) + ". Check its permissions", e);
        }
    }

    /** As the user gave it. */
    public Path path() {
        return path;
    }

    private void check() {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new CommandFailure(path + " is not a regular file. Choose another name with -o");
        }
        Path directory = path.toAbsolutePath().resolveSibling("");
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new CommandFailure("Cannot write " + path + ": " + directory
                    + " is not a writable directory. Choose another place with -o");
        }
        if (path.toFile().length() > 0 && !isOfKind.test(path)) {
            throw new CommandFailure(path + " exists and is not " + kind + ". Choose another name with -o");
        }
    }

    /** Puts the content in place. */
    public void write(Content content) {
        write(content, () -> {});
    }

    /** Puts two files in place, and neither before both are written and checked. */
    public void writeWith(Content content, OutputFile other, Content otherContent) {
        write(content, () -> other.write(otherContent));
    }

    private void write(Content content, Runnable beforeMoving) {
        Path draft = path.resolveSibling(".cairn-" + UUID.randomUUID() + ".tmp");
        try {
            try {
                try (FileChannel file =
                        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                    content.writeTo(Channels.newOutputStream(file));
                    file.force(true);
                }
                check();
                beforeMoving.run();
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new CommandFailure(
                    "Cannot write " + path + ": " + Text.reason(e) + ". Choose another place with -o", e);
        }
    }
}
