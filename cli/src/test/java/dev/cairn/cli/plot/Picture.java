package dev.cairn.cli.plot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.Run;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** A PNG that the command wrote, and the area inside its frame, found from the pixels. */
record Picture(BufferedImage image, Rectangle area) {
    static Picture plot(Path file, Object... args) {
        Path png = file.resolveSibling("picture.png");
        Run run = Run.cairn(Stream.concat(Stream.of("plot", file, "-o", png), Stream.of(args))
                        .toArray())
                .exits(0);
        assertThat(run.out().strip()).isEqualTo(png.toString());
        assertThat(run.err()).isEmpty();
        return read(png);
    }

    static Picture read(Path png) {
        try {
            BufferedImage image = ImageIO.read(png.toFile());
            return new Picture(image, findArea(image));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The frame's top is the first long run of ink. Ticks and the colour bar are short, or lie outside. */
    private static Rectangle findArea(BufferedImage image) {
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                int length = run(image, x, y, 1, 0, true);
                if (length > 50) {
                    int top = y + run(image, x + length / 2, y, 0, 1, true);
                    int left = x + run(image, x, top + 5, 1, 0, true);
                    return new Rectangle(
                            left, top, run(image, left, top + 5, 1, 0, false), run(image, left, top, 0, 1, false));
                }
            }
        }
        throw new AssertionError("The picture has no frame");
    }

    private static int run(BufferedImage image, int x, int y, int dx, int dy, boolean ink) {
        int length = 0;
        while (((image.getRGB(x + length * dx, y + length * dy) & 0xFFFFFF) == Colours.INK) == ink) {
            length++;
        }
        return length;
    }

    int pixel(int fromLeft, int fromBottom) {
        return image.getRGB(area.x + fromLeft, area.y + area.height - 1 - fromBottom) & 0xFFFFFF;
    }

    /** The colour at these fractions of the area, from its bottom left. */
    int at(double right, double up) {
        return pixel((int) (right * area.width), (int) (up * area.height));
    }

    int cell(int column, int columns, int row, int rows) {
        return at((column + 0.5) / columns, (row + 0.5) / rows);
    }

    /** The pixels of the area, row by row from the top. */
    IntStream pixels() {
        return Arrays.stream(image.getRGB(area.x, area.y, area.width, area.height, null, 0, area.width))
                .map(rgb -> rgb & 0xFFFFFF);
    }

    long count(int colour) {
        return pixels().filter(rgb -> rgb == colour).count();
    }

    /** The colours of the legend, and whatever else lies under the area. */
    Set<Integer> coloursBelow() {
        int top = area.y + area.height;
        return Arrays.stream(image.getRGB(0, top, image.getWidth(), image.getHeight() - top, null, 0, image.getWidth()))
                .distinct()
                .mapToObj(rgb -> rgb & 0xFFFFFF)
                .collect(Collectors.toSet());
    }
}
