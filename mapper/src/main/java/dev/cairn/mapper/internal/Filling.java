package dev.cairn.mapper.internal;

import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Finding;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** The load of one object. Until {@link #apply} no member of a managed object is assigned, so it can be dropped. */
public interface Filling {
    /** The arrays to fill, each with its stored path and the member's own element type. */
    List<ArrayPiece> targets();

    /** Whether a target is {@code @Nullable}, and so keeps its values if a checkpoint lacks it. */
    boolean isOptional(ArrayPiece target);

    /** What was renamed, widened or the like: one sentence each, the same for all pieces and ids of a class. */
    List<String> notes();

    /** What this load would lose or mix up. */
    List<Finding> findings();

    /** The stored names of the group that no member takes, each with a sentence that says so. */
    Map<String, String> leftOut();

    /** Whether the object has a stored piece of its own. */
    boolean hasPiece();

    /** Calls {@code visitor} with each target whose array the program gave, and that array. */
    void givenArrays(BiConsumer<ArrayPiece, Object> visitor);

    /**
     * Once the targets are filled: sets the members, or creates the object. Returns it.
     *
     * @param refilled by identity, the arrays and collections of small values that this load has given their contents
     */
    Object apply(Set<Object> refilled);

    /** Once all objects are applied: runs {@code @PostLoad}, then checks the constraints and the small finite values. */
    void finish();
}
