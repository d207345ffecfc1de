package dev.cairn.cli.plot;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Round values along an axis, with short labels.
 *
 * @param note what turns a label into its value, such as "×10⁻⁹ + 300"; empty if it is the value
 */
record Ticks(List<Tick> ticks, String note) {
    private static final int LABEL_CHARS = 7;
    private static final String SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

    record Tick(double fraction, String label) {}

    /** At most about {@code most} ticks. */
    static Ticks of(Scale scale, int most) {
        boolean decades = scale.log() && scale.high() / scale.low() >= 10;
        return decades
                ? decades(scale, most)
                : even(new BigDecimal(scale.low()), new BigDecimal(scale.high()), most, false, scale);
    }

    /** Ticks at the middles of {@code count} equal cells, numbered from {@code first}. */
    static Ticks ofIndices(long first, long count, int most) {
        BigDecimal low = BigDecimal.valueOf(first).subtract(new BigDecimal("0.5"));
        return even(low, low.add(BigDecimal.valueOf(count)), most, true, new Scale(0, 1, false));
    }

    /** Decimal arithmetic keeps ticks round, also between neighbouring doubles and beyond 2^53. */
    private static Ticks even(BigDecimal low, BigDecimal high, int most, boolean whole, Scale scale) {
        BigDecimal span = high.subtract(low);
        BigDecimal rough = span.divide(BigDecimal.valueOf(Math.max(3, most)), MathContext.DECIMAL32);
        BigDecimal step = roundStep(whole ? rough.max(BigDecimal.ONE) : rough);
        List<BigDecimal> values = new ArrayList<>();
        BigDecimal first = low.divide(step, 0, RoundingMode.CEILING).multiply(step);
        // The double nearest to a round end may lie just inside it.
        if (!whole && first.subtract(step).doubleValue() == scale.low()) {
            first = first.subtract(step);
        }
        BigDecimal end = whole ? high : high.max(BigDecimal.valueOf(scale.high()));
        for (BigDecimal value = first; value.compareTo(end) <= 0; value = value.add(step)) {
            values.add(value);
        }
        BigDecimal offset = BigDecimal.ZERO;
        int power = 0;
        if (tooLong(values, offset, power)) {
            power = exponent(low.abs().max(high.abs()));
        }
        if (tooLong(values, offset, power)) {
            offset = first.setScale(-exponent(span) - 1, RoundingMode.FLOOR);
            power = tooLong(values, offset, 0) ? exponent(span) : 0;
        }
        List<Tick> ticks = new ArrayList<>();
        for (BigDecimal value : values) {
            double fraction = scale.log()
                    ? scale.fraction(value.doubleValue())
                    : value.subtract(low).divide(span, MathContext.DECIMAL64).doubleValue();
            if (fraction > -1e-6 && fraction < 1 + 1e-6) {
                ticks.add(new Tick(fraction, label(value, offset, power)));
            }
        }
        String shift = offset.signum() == 0 ? "" : (offset.signum() < 0 ? " − " : " + ") + text(offset.abs(), 20);
        return new Ticks(ticks, ((power == 0 ? "" : "×" + powerOfTen(power)) + shift).strip());
    }

    private static Ticks decades(Scale scale, int most) {
        int first = (int) Math.floor(Math.log10(scale.low()));
        int last = (int) Math.ceil(Math.log10(scale.high()));
        int stride = roundStep(BigDecimal.valueOf(Math.max(1, (last - first) / (double) most)))
                .intValue();
        boolean few = 3 * (Math.log10(scale.high()) - Math.log10(scale.low())) <= Math.max(most, 6);
        List<Tick> ticks = new ArrayList<>();
        for (int power = first; power <= last; power++) {
            for (int digit = 1; digit <= (stride == 1 ? 9 : 1); digit++) {
                double fraction =
                        scale.fraction(BigDecimal.valueOf(digit, -power).doubleValue());
                if (power % stride == 0 && fraction > -1e-9 && fraction < 1 + 1e-9) {
                    String factor = digit == 1 ? "" : digit + "×";
                    boolean labelled = digit == 1 || (few && (digit == 2 || digit == 5));
                    ticks.add(new Tick(fraction, labelled ? factor + powerOfTen(power) : ""));
                }
            }
        }
        return new Ticks(ticks, "");
    }

    /** The least of 1, 2 or 5 times a power of ten that is at least this. */
    private static BigDecimal roundStep(BigDecimal rough) {
        int power = exponent(rough);
        for (int digit : new int[] {1, 2, 5}) {
            if (BigDecimal.valueOf(digit, -power).compareTo(rough) >= 0) {
                return BigDecimal.valueOf(digit, -power);
            }
        }
        return BigDecimal.valueOf(1, -power - 1);
    }

    private static int exponent(BigDecimal value) {
        return value.precision() - value.scale() - 1;
    }

    private static boolean tooLong(List<BigDecimal> values, BigDecimal offset, int power) {
        return values.stream().anyMatch(value -> label(value, offset, power).length() > LABEL_CHARS);
    }

    private static String label(BigDecimal value, BigDecimal offset, int power) {
        BigDecimal rest = offset.signum() == 0 ? value : value.subtract(offset);
        return rest.scaleByPowerOfTen(-power).toPlainString().replace('-', '−');
    }

    /** A finite value for a caption, to so many digits. */
    static String text(double value, int digits) {
        return text(BigDecimal.valueOf(value).round(new MathContext(digits)), 7);
    }

    private static String text(BigDecimal value, int plainDigits) {
        BigDecimal bare = value.stripTrailingZeros();
        int power = exponent(bare);
        return power >= -4 && power < plainDigits
                ? label(bare, BigDecimal.ZERO, 0)
                : label(bare, BigDecimal.ZERO, power) + "×" + powerOfTen(power);
    }

    private static String powerOfTen(int power) {
        StringBuilder text = new StringBuilder(power < 0 ? "10⁻" : "10");
        Integer.toString(Math.abs(power)).chars().forEach(digit -> text.append(SUPERSCRIPTS.charAt(digit - '0')));
        return text.toString();
    }
}
