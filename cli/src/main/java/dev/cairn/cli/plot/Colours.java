package dev.cairn.cli.plot;

import dev.cairn.api.Phase;

/** Colours as {@code 0xRRGGBB}. The maps are paths through Oklab, where equal distances look equally far apart. */
final class Colours {
    static final int PAPER = 0xFFFFFF;
    static final int INK = 0x202124;
    static final int FAINT_INK = 0x5F6368;
    static final int GRID = 0xECEDEF;
    static final int LINE = 0x1F5FA8;
    static final int BAND = 0xB4CDEA;

    private static final int STEPS = 256;
    private static final int[] VALUES = evenSteps();

    private Colours() {}

    /** From dark violet at 0 to yellow at 1. Lightness rises all the way, so the map survives a print in grey. */
    static int ofValue(double fraction) {
        return VALUES[(int) Math.round(Math.max(0, Math.min(1, fraction)) * (STEPS - 1))];
    }

    /** Hues that are light enough to write on. */
    static int ofRank(double fraction) {
        return rgb(oklab(0.72 + 0.13 * Math.sin(Math.PI * fraction), 0.125, 275 - 260 * fraction));
    }

    /** Okabe and Ito's hues, which stay apart for colour-blind eyes. Waiting is pale, so that work stands out. */
    static int of(Phase phase) {
        return switch (phase) {
            case PREPARE -> 0xCC79A7;
            case PLAN -> 0xF0E442;
            case PACK -> 0x56B4E9;
            case EXCHANGE -> 0x009E73;
            case WRITE -> 0x0072B2;
            case METADATA -> 0xE69F00;
            case SYNC -> 0xD55E00;
            case WAIT -> 0xD9DBDE;
        };
    }

    /** Walks a finely sampled path, and takes a colour after each equal distance. */
    private static int[] evenSteps() {
        int samples = 16 * STEPS;
        double[][] path = new double[samples][];
        double[] walked = new double[samples];
        for (int i = 0; i < samples; i++) {
            double t = i / (samples - 1.0);
            double chroma = 0.088 + 0.045 * Math.pow(1 - t, 3) + 0.1 * Math.pow(Math.max(0, t - 0.45) / 0.55, 1.2);
            path[i] = oklab(0.27 + 0.655 * t, chroma, 308 - 203 * t);
            if (i > 0) {
                double[] a = path[i - 1];
                double[] b = path[i];
                walked[i] = walked[i - 1] + Math.hypot(a[0] - b[0], Math.hypot(a[1] - b[1], a[2] - b[2]));
            }
        }
        int[] colours = new int[STEPS];
        for (int step = 0, i = 0; step < STEPS; step++) {
            while (i < samples - 1 && walked[i] < walked[samples - 1] * step / (STEPS - 1)) {
                i++;
            }
            colours[step] = rgb(path[i]);
        }
        return colours;
    }

    private static double[] oklab(double lightness, double chroma, double hueDegrees) {
        double hue = Math.toRadians(hueDegrees);
        return new double[] {lightness, chroma * Math.cos(hue), chroma * Math.sin(hue)};
    }

    /** The coefficients are those of Björn Ottosson's definition of Oklab. */
    private static int rgb(double[] lab) {
        double l = Math.pow(lab[0] + 0.3963377774 * lab[1] + 0.2158037573 * lab[2], 3);
        double m = Math.pow(lab[0] - 0.1055613458 * lab[1] - 0.0638541728 * lab[2], 3);
        double s = Math.pow(lab[0] - 0.0894841775 * lab[1] - 1.2914855480 * lab[2], 3);
        return encode(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16
                | encode(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8
                | encode(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
    }

    private static int encode(double light) {
        double bounded = Math.max(0, Math.min(1, light));
        double encoded = bounded <= 0.0031308 ? 12.92 * bounded : 1.055 * Math.pow(bounded, 1 / 2.4) - 0.055;
        return (int) Math.round(255 * encoded);
    }
}
