package dev.cairn.cli.series;

import dev.cairn.cli.support.CommandFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;

/** A file that appears whole or not at all, and never in the place of a checkpoint. */
final class OutputFile {
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private static final Pattern CHECKPOINT_NAME =
            Pattern.compile("checkpoint-\\d+\\.h5(\\.keep)?", Pattern.CASE_INSENSITIVE);
    private static final int MAGIC_AT = 64;
    private static final String MAGIC = "CAIRN\r\n";

    private final Path path;
    private final Path directory;

    OutputFile(Path path) {
        this.path = path;
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new CommandFailure(path + " is not a regular file. Name another with --output");
        }
        try {
            directory =
                    Objects.requireNonNull(path.toAbsolutePath().getParent()).toRealPath();
            if (CHECKPOINT_NAME.matcher(String.valueOf(path.getFileName())).matches() || holdsCheckpoint(path)) {
                throw new CommandFailure(
                        path + " is a checkpoint, or has the name of one. Name another file with --output");
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** By its magic number, which a renamed or damaged one has too. */
    private static boolean holdsCheckpoint(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAGIC_AT + MAGIC.length()), StandardCharsets.ISO_8859_1)
                    .startsWith(MAGIC, MAGIC_AT);
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    Path path() {
        return path;
    }

    /** The relative path from this file's directory to another, with a slash after each name. */
    String wayTo(Path other) {
        try {
            StringBuilder way = new StringBuilder();
            Path target = other.toRealPath();
            if (!target.equals(directory)) {
                directory.relativize(target).forEach(name -> way.append(name).append('/'));
            }
            return way.toString();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void write(Content content) {
        Path hidden = directory.resolve(".series-" + UUID.randomUUID() + ".tmp");
        try {
            try (FileChannel file = FileChannel.open(hidden, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                content.writeTo(Channels.newOutputStream(file));
                file.force(true);
                Files.move(hidden, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(hidden);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private CommandFailure failure(IOException cause) {
        String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
        return new CommandFailure(
                "Cannot write " + path + " ("
                        + Objects.requireNonNullElse(reason, cause.getClass().getSimpleName())
                        + "). Check its directory, the free space and the permissions, or name another file with --output",
                cause);
    }
}
