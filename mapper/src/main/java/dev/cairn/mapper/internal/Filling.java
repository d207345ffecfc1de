package dev.cairn.mapper.internal;

import dev.cairn.api.internal.ArrayPiece;
import java.util.List;

/** The load of one object. Until {@link #apply()} no member is assigned and no user code runs, so it can be dropped. */
public interface Filling {
    /** The arrays to fill, each with its stored path and the member's own element type. */
    List<ArrayPiece> targets();

    /** Whether a target is {@code @Nullable}, and so keeps its values if a checkpoint lacks it. */
    boolean isOptional(ArrayPiece target);

    /** What was left out, kept, renamed or widened: one sentence each, the same for all pieces and ids of a class. */
    List<String> notes();

    /** Once the targets are filled: sets the members, or creates the object. Returns it. */
    Object apply();

    /** Once all objects are applied: runs {@code @PostLoad}, then checks the constraints and the small finite values. */
    void finish();
}
