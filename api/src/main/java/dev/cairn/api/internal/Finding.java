package dev.cairn.api.internal;

import dev.cairn.api.Slip;

/**
 * One instance of a slip.
 *
 * @param path the group, array or value that it concerns; empty if it concerns the whole session
 * @param problem a sentence without its full stop. Findings with the same one are reported as one
 * @param remedy likewise
 */
public record Finding(Slip slip, String path, String problem, String remedy) {
    public void encode(Encoder out) {
        out.text(slip.name()).text(path).text(problem).text(remedy);
    }

    public static Finding decode(Decoder in) {
        return new Finding(Slip.valueOf(in.text()), in.text(), in.text(), in.text());
    }
}
