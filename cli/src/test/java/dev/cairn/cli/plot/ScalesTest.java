package dev.cairn.cli.plot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalesTest {
    private static String labels(Ticks ticks) {
        return (ticks.ticks().stream()
                                .map(Ticks.Tick::label)
                                .filter(label -> !label.isEmpty())
                                .collect(Collectors.joining(" "))
                        + " " + ticks.note())
                .strip();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            293.15      | 701         | false | 300 400 500 600 700
            0.1         | 0.3         | false | 0.10 0.15 0.20 0.25 0.30
            -1          | 1           | false | −1.0 −0.5 0.0 0.5 1.0
            0           | 4.5e-12     | false | 0 1 2 3 4 ×10⁻¹²
            300.0000001 | 300.0000005 | false | 1 2 3 4 5 ×10⁻⁷ + 300
            0.001       | 10          | true  | 10⁻³ 10⁻² 10⁻¹ 10⁰ 10¹
            1e-300      | 1e300       | true  | 10⁻²⁰⁰ 10⁰ 10²⁰⁰
            2           | 6           | true  | 2 3 4 5 6
            """)
    void ticksAreRoundAndShort(double low, double high, boolean log, String expected) {
        assertThat(labels(Ticks.of(new Scale(low, high, log), 5))).isEqualTo(expected);
    }

    @Test
    void indicesLieInTheMiddlesOfTheirCells() {
        assertThat(Ticks.ofIndices(7, 2, 9).ticks())
                .containsExactly(new Ticks.Tick(0.25, "7"), new Ticks.Tick(0.75, "8"));
        assertThat(labels(Ticks.ofIndices(1_000_000_000_000_000_001L, 3, 9))).isEqualTo("1 2 3 + 1000000000000000000");
    }

    @Test
    void theMapGetsLighterInStepsThatLookEqual() {
        double[] distances = new double[15];
        for (int step = 0; step < distances.length; step++) {
            double[] a = oklab(Colours.ofValue(step / 15.0));
            double[] b = oklab(Colours.ofValue((step + 1) / 15.0));
            assertThat(b[0]).isGreaterThan(a[0] + 0.03);
            distances[step] = Math.hypot(a[0] - b[0], Math.hypot(a[1] - b[1], a[2] - b[2]));
        }
        var spread = Arrays.stream(distances).summaryStatistics();
        assertThat(spread.getMax() / spread.getMin())
                .as(Arrays.toString(distances))
                .isLessThan(1.2);
    }

    /** From the colours as stored, so that clipping and rounding count. */
    private static double[] oklab(int rgb) {
        double r = linear(rgb >> 16);
        double g = linear(rgb >> 8);
        double b = linear(rgb);
        double l = Math.cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b);
        double m = Math.cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b);
        double s = Math.cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
        return new double[] {
            0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
            1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
            0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s
        };
    }

    private static double linear(int channel) {
        double value = (channel & 0xFF) / 255.0;
        return value <= 0.04045 ? value / 12.92 : Math.pow((value + 0.055) / 1.055, 2.4);
    }
}
