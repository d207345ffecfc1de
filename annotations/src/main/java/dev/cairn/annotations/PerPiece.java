package dev.cairn.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a small value that differs from piece to piece, such as a seed or a cost. It takes the types of
 * {@link Attribute}. A load that finds no matching stored piece throws, unless the member is {@code @Nullable}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface PerPiece {
    /** The stored name. Defaults to the name of the field. */
    String name() default "";

    /** Names that this member had in older checkpoints, tried in order where the present name is missing. */
    String[] formerly() default {};
}
