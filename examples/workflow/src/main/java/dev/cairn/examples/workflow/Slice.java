package dev.cairn.examples.workflow;

import dev.cairn.api.Checkpoint;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.awt.image.WritableRaster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** A plane of a field, row by row, and its picture. */
record Slice(Checkpoint checkpoint, int width, double[] values) {
    private static final int MAX_PIXELS = 1024;
    private static final int SHADES = 256;
    private static final IndexColorModel GLOW = new IndexColorModel(8, SHADES, ramp(0), ramp(1), ramp(2));

    DoubleSummaryStatistics range() {
        return Arrays.stream(values).summaryStatistics();
    }

    /** Draws each cell as a square of {@code scale} pixels: the coldest black, then red and yellow, the hottest white. */
    byte[] toPng(int scale) throws IOException {
        int height = values.length / width;
        Refusal.requireRange(
                "For at most " + MAX_PIXELS + " pixels along an edge, scale",
                scale,
                1,
                MAX_PIXELS / Math.max(width, height));
        DoubleSummaryStatistics range = range();
        double min = range.getMin();
        double span = range.getMax() - min;
        BufferedImage image = new BufferedImage(width * scale, height * scale, BufferedImage.TYPE_BYTE_INDEXED, GLOW);
        WritableRaster pixels = image.getRaster();
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                double share = span == 0 ? 0 : (values[y / scale * width + x / scale] - min) / span;
                pixels.setSample(x, y, 0, (int) (share * (SHADES - 1)));
            }
        }
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(png)) {
            ImageIO.write(image, "png", out);
        }
        return png.toByteArray();
    }

    /** One colour's channel, which rises from off to full in the given third of the shades. */
    private static byte[] ramp(int third) {
        byte[] channel = new byte[SHADES];
        for (int shade = 0; shade < SHADES; shade++) {
            channel[shade] = (byte) Math.max(0, Math.min(255, 3 * shade - 255 * third));
        }
        return channel;
    }
}
