package dev.cairn.examples.workflow;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A simulation of {@code size} cells along each edge, for {@code steps}, with a checkpoint {@code every} so many. */
record JobRequest(String name, long size, long steps, long every) {
    private static final int MAX_SIZE = 128;
    private static final long MAX_STEPS = 1_000_000;

    /** One segment of a URL, on one line of a log. Cairn itself refuses any name that would leave its directory. */
    private static final Pattern NAME = Pattern.compile("[^/\\\\\\p{Cc}\\p{Zl}\\p{Zp}]{1,60}");

    JobRequest {
        Refusal.requireRange("size", size, 8, MAX_SIZE);
        Refusal.requireRange("steps", steps, 1, MAX_STEPS);
        Refusal.requireRange("every", every, 1, MAX_STEPS);
    }

    @JsonCreator
    static JobRequest of(@Nullable String name, @Nullable Long size, @Nullable Long steps, @Nullable Long every) {
        if (name == null || !NAME.matcher(name).matches()) {
            throw Refusal.badRequest("name must have 1 to 60 characters, and no slash, backslash or control character");
        }
        return new JobRequest(
                name,
                Objects.requireNonNullElse(size, 64L),
                Objects.requireNonNullElse(steps, 10_000L),
                Objects.requireNonNullElse(every, 500L));
    }
}
