package dev.cairn.mapper.internal.types;

import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import java.util.LinkedHashSet;
import java.util.Set;

/** Gathers mapping mistakes, so that one report has them all. One that several classes inherit counts once. */
public final class Mistakes {
    private final Set<String> found = new LinkedHashSet<>();

    public void add(String mistake) {
        found.add(mistake);
    }

    /** Runs a check that throws its mistake. */
    public void check(Runnable check) {
        try {
            check.run();
        } catch (MappingException | LimitException e) {
            add(String.valueOf(e.getMessage()));
        }
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new MappingException(
                    found.size() == 1
                            ? found.iterator().next()
                            : found.size() + " mapping mistakes:\n  - " + String.join("\n  - ", found));
        }
    }
}
