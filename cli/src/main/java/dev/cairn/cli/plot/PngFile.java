package dev.cairn.cli.plot;

import dev.cairn.cli.support.CommandFailure;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Where a picture goes. It appears whole or not at all, and replaces nothing but another picture. */
record PngFile(Path path) {
    private static final byte[] SIGNATURE = {(byte) 0x89, 'P', 'N', 'G'};
    private static final int MOST_NAME_CHARS = 200;

    /** In the working directory. Only characters that are harmless in any shell and encoding are kept. */
    static PngFile named(String stem) {
        String name = stem.replaceAll("[^A-Za-z0-9_]+", "-").replaceAll("^-|-$", "");
        return new PngFile(Path.of(
                (name.isEmpty() ? "plot" : name.substring(0, Math.min(name.length(), MOST_NAME_CHARS))) + ".png"));
    }

    /** Fails now where {@link #write} would, to spare a long read. */
    void check() {
        if (!path.toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
            throw new CommandFailure("The picture is a PNG, so give " + path + " a name that ends in .png");
        }
        Path directory = path.toAbsolutePath().resolveSibling("");
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new CommandFailure("Cannot write " + path + ": " + directory
                    + " is not a writable directory. Choose another place with -o");
        }
        if (Files.exists(path) && !isReplaceable()) {
            throw new CommandFailure(path + " exists and is not a PNG picture. Choose another name with -o");
        }
    }

    private boolean isReplaceable() {
        if (!Files.isRegularFile(path)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] start = in.readNBytes(SIGNATURE.length);
            return start.length == 0 || Arrays.equals(start, SIGNATURE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void write(BufferedImage image) {
        check();
        Path draft = path.resolveSibling(".plot-" + UUID.randomUUID() + ".tmp");
        try {
            try {
                try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW);
                        ImageOutputStream png = new MemoryCacheImageOutputStream(out)) {
                    ImageIO.write(image, "png", png);
                }
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private CommandFailure failure(IOException cause) {
        return new CommandFailure(
                "Cannot write " + path + ": " + reason(cause) + ". Choose another place with -o", cause);
    }

    /** The system's own words, without the path. */
    static String reason(IOException failure) {
        if (failure instanceof FileSystemException refused) {
            return Objects.requireNonNullElse(
                    refused.getReason(),
                    failure instanceof AccessDeniedException ? "Permission denied" : "No such file");
        }
        return failure.getCause() instanceof IOException cause ? reason(cause) : String.valueOf(failure.getMessage());
    }
}
