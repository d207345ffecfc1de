package dev.cairn.session.internal.safeguard;

import dev.cairn.api.Slip;
import dev.cairn.api.internal.Finding;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a program has said about slips.
 *
 * @param allowed the paths at and below which each slip is meant; the empty path stands for all
 */
public record SlipRules(boolean strict, Map<Slip, List<String>> allowed) {
    private static final String ANY_NAME = "*";

    boolean allows(Finding finding) {
        return allowed.getOrDefault(finding.slip(), List.of()).stream().anyMatch(path -> covers(path, finding.path()));
    }

    private static boolean covers(String pattern, String path) {
        String[] wanted = pattern.split("/", -1);
        String[] names = path.split("/", -1);
        return wanted.length <= names.length
                && IntStream.range(0, wanted.length)
                        .allMatch(i -> wanted[i].equals(ANY_NAME) || wanted[i].equals(names[i]));
    }
}
