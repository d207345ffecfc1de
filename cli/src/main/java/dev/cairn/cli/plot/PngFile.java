package dev.cairn.cli.plot;

import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.OutputFile;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.Locale;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Where a picture goes. */
final class PngFile {
    private static final String SIGNATURE = "\211PNG";
    private static final int MOST_NAME_CHARS = 200;

    private final OutputFile file;

    PngFile(Path path) {
        if (!path.toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
            throw new CommandFailure("The picture is a PNG, so give " + path + " a name that ends in .png");
        }
        file = new OutputFile(
                path, "a PNG picture", old -> OutputFile.startOf(old).startsWith(SIGNATURE));
    }

    /** In the working directory. Only characters that are harmless in any shell and encoding are kept. */
    static PngFile named(String stem) {
        String name = stem.replaceAll("[^A-Za-z0-9_]+", "-").replaceAll("^-|-$", "");
        return new PngFile(Path.of(
                (name.isEmpty() ? "plot" : name.substring(0, Math.min(name.length(), MOST_NAME_CHARS))) + ".png"));
    }

    Path path() {
        return file.path();
    }

    void write(BufferedImage image) {
        file.write(out -> {
            try (ImageOutputStream png = new MemoryCacheImageOutputStream(out)) {
                ImageIO.write(image, "png", png);
            }
        });
    }
}
